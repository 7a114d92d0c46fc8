package quern.common.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.common.cluster.MasterClient;
import quern.common.rpc.Secret;
import quern.common.web.TokenProtocol.IssueGrant;
import quern.common.web.TokenProtocol.Kind;

/**
 * The text of a token: a grant's id, signed with the cluster's secret. So no token is stored anywhere, and a forged one
 * is refused without troubling the master.
 */
public final class Tokens {
    public static final String SIGN_IN_PATH = "/sign-in";
    public static final Duration LINK_LIFE = Duration.ofMinutes(2);

    private static final Pattern FORM = Pattern.compile("quern_([0-9a-f]{12})_[0-9a-f]{40}");
    private static final int SIGNATURE_BYTES = 20;

    private Tokens() {}

    /** A new token that lasts until it is revoked. */
    public static String issue(MasterClient master, Scope scope, String name) {
        return issue(master, new IssueGrant(Kind.TOKEN, scope, name, 0));
    }

    public static String issue(MasterClient master, IssueGrant request) {
        return sign(master.network().secret(), master.call(request).id());
    }

    /** A link that signs one browser in to the server at this URL. */
    public static String signInLink(MasterClient master, String url, Scope scope) {
        return url + SIGN_IN_PATH + "?code="
                + issue(master, new IssueGrant(Kind.LINK, scope, "", LINK_LIFE.toMillis()));
    }

    public static String sign(Secret secret, String id) {
        return "quern_" + id + "_" + HexFormat.of().formatHex(secret.derive("http token " + id), 0, SIGNATURE_BYTES);
    }

    /** The id of the token's grant, if this secret signed it. */
    public static Optional<String> verify(Secret secret, String token) {
        Matcher form = FORM.matcher(token);
        boolean genuine = form.matches()
                && MessageDigest.isEqual(sign(secret, form.group(1)).getBytes(UTF_8), token.getBytes(UTF_8));
        return genuine ? Optional.of(form.group(1)) : Optional.empty();
    }
}
