package quern.common.web;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.rpc.Done;
import quern.common.rpc.Request;

/** The master's list of who may use HTTP. It holds ids only: {@link Tokens} makes a token from its id and the secret. */
public final class TokenProtocol {
    private TokenProtocol() {}

    public enum Kind {
        /** For programs. */
        TOKEN,
        /** Good for nothing but one {@link SignIn}. */
        LINK,
        /** The value of a signed-in browser's cookie. */
        BROWSER
    }

    public record Grant(
            String id,
            Kind kind,
            Scope scope,
            String name,
            long createdMillis,
            @Nullable Long expiresMillis) {}

    /** A life of 0 has no end. */
    public record IssueGrant(Kind kind, Scope scope, String name, long lifeMillis) implements Request.Once<Grant> {}

    /** Fails as not found if the grant has expired or was revoked. */
    public record FindGrant(String id) implements Request<Grant> {}

    /** Uses a link up, and answers with a browser's grant of the same scope. */
    public record SignIn(String link) implements Request.Once<Grant> {}

    /** Oldest first. */
    public record ListGrants() implements Request<List<Grant>> {}

    public record RevokeGrant(String id) implements Request.Once<Done> {}
}
