package quern.master.web.access;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Routes;
import quern.common.web.TokenProtocol.FindGrant;
import quern.common.web.TokenProtocol.Grant;
import quern.common.web.TokenProtocol.IssueGrant;
import quern.common.web.TokenProtocol.Kind;
import quern.common.web.TokenProtocol.ListGrants;
import quern.common.web.TokenProtocol.RevokeGrant;
import quern.common.web.TokenProtocol.SignIn;
import quern.master.journal.Table;
import quern.master.journal.Tables;
import quern.master.loop.Component;
import quern.master.loop.Environment;

/** The grants in force. They are journaled, so a revocation outlives a restart and a change of leader. */
public final class TokenTable implements Component {
    private static final Table<Grant> TABLE = new Table<>('t', Grant.class);
    private static final int MAX_GRANTS = 10_000;
    private static final int MAX_NAME_CHARS = 100;
    private static final int ID_DIGITS = 12;
    private static final Duration BROWSER_LIFE = Duration.ofHours(12);

    private final Environment environment;
    private final Map<String, Grant> grants = new HashMap<>();

    public TokenTable(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void load(Tables tables) {
        tables.scan(TABLE, grants::put);
    }

    @Override
    public void route(Routes routes) {
        routes.answer(IssueGrant.class, this::issue)
                .answer(FindGrant.class, request -> find(request.id()))
                .answer(SignIn.class, request -> signIn(find(request.link())))
                .answer(ListGrants.class, _ -> list())
                .answer(RevokeGrant.class, request -> remove(find(request.id())));
    }

    /** Nothing to do: an expired grant is refused when it is looked up, and dropped when the next is issued. */
    @Override
    public void tick() {}

    private Grant issue(IssueGrant request) {
        if (request.name().length() > MAX_NAME_CHARS) {
            throw new QuernException(ErrorCode.INVALID, "A token's name may have " + MAX_NAME_CHARS + " characters.");
        }
        grants.values().stream().filter(this::hasExpired).toList().forEach(this::remove);
        if (grants.size() >= MAX_GRANTS) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "The cluster has " + MAX_GRANTS
                            + " tokens, which is the limit. Revoke some with 'quern token --revoke'.");
        }
        long now = environment.nowMillis();
        Long expires = request.lifeMillis() == 0 ? null : now + request.lifeMillis();
        Grant grant = new Grant(newId(), request.kind(), request.scope(), request.name(), now, expires);
        grants.put(grant.id(), grant);
        environment.put(TABLE, grant.id(), grant);
        return grant;
    }

    private String newId() {
        String id = HexFormat.of().toHexDigits(environment.random().nextLong(), ID_DIGITS);
        return grants.containsKey(id) ? newId() : id;
    }

    private Grant find(String id) {
        Grant grant = grants.get(id);
        if (grant == null || hasExpired(grant)) {
            throw unknown();
        }
        return grant;
    }

    private Grant signIn(Grant link) {
        if (link.kind() != Kind.LINK) {
            throw unknown();
        }
        remove(link);
        return issue(new IssueGrant(Kind.BROWSER, link.scope(), link.name(), BROWSER_LIFE.toMillis()));
    }

    private List<Grant> list() {
        return grants.values().stream()
                .filter(grant -> !hasExpired(grant))
                .sorted(Comparator.comparingLong(Grant::createdMillis))
                .toList();
    }

    private Done remove(Grant grant) {
        grants.remove(grant.id());
        environment.delete(TABLE, grant.id());
        return Done.DONE;
    }

    private boolean hasExpired(Grant grant) {
        Long expires = grant.expiresMillis();
        return expires != null && expires <= environment.nowMillis();
    }

    /** Does not quote the id, which may be a token that was pasted in its place. */
    private static QuernException unknown() {
        return new QuernException(ErrorCode.NOT_FOUND, "There is no such token. 'quern token --list' shows their ids.");
    }
}
