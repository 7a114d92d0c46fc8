package quern.master.web.access;

import io.netty.handler.codec.http.cookie.Cookie;
import io.netty.handler.codec.http.cookie.CookieHeaderNames;
import io.netty.handler.codec.http.cookie.DefaultCookie;
import io.netty.handler.codec.http.cookie.ServerCookieDecoder;
import io.netty.handler.codec.http.cookie.ServerCookieEncoder;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Request;
import quern.common.rpc.Secret;
import quern.common.web.Scope;
import quern.common.web.TokenProtocol.FindGrant;
import quern.common.web.TokenProtocol.Grant;
import quern.common.web.TokenProtocol.Kind;
import quern.common.web.TokenProtocol.SignIn;
import quern.common.web.Tokens;
import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;
import quern.master.web.http.Router;

/** Finds out what a request's sender may do, from its token or its cookie. Every request asks the leader anew. */
public final class Gate implements Router.Authenticator {
    private static final String BAD_TOKEN =
            "The token is not one of this cluster's, or has expired or been revoked. 'quern token' makes one.";

    private final MasterClient master;
    private final Secret secret;

    /** Browsers send a cookie to every port of a host, so each cluster names its own. */
    private final String cookieName;

    public Gate(MasterClient master) {
        this.master = master;
        secret = master.network().secret();
        cookieName = "quern-" + HexFormat.of().formatHex(secret.derive("cookie name"), 0, 4);
    }

    public void route(Router router) {
        router.open("GET", Tokens.SIGN_IN_PATH, this::signIn);
        router.open("POST", "/oauth2/token", this::exchangeCredential);
    }

    @Override
    public Scope authenticate(Exchange exchange) {
        Optional<String> token = exchange.bearerToken().or(() -> exchange.query("delegation"));
        if (token.isPresent()) {
            return scopeOf(token.get(), Kind.TOKEN, BAD_TOKEN);
        }
        String cookie = cookie(exchange)
                .orElseThrow(() -> new HttpError(
                        401, "To sign a browser in, run 'quern web'. A program needs a token from 'quern token'."));
        if (isFromElsewhere(exchange)) {
            throw new HttpError(403, "Another site sent the browser here, so its sign-in does not count.");
        }
        if (!exchange.isRead() && !exchange.path().startsWith("/api/")) {
            throw new HttpError(403, "A signed-in browser cannot change files. Use a token from 'quern token'.");
        }
        return scopeOf(cookie, Kind.BROWSER, "This browser's sign-in has ended. Run 'quern web' for a new link.");
    }

    private Optional<String> cookie(Exchange exchange) {
        return exchange.header("Cookie").stream()
                .flatMap(header -> ServerCookieDecoder.LAX.decodeAll(header).stream())
                .filter(cookie -> cookie.name().equals(cookieName))
                .map(Cookie::value)
                .findFirst();
    }

    /** SameSite is not enough: to a browser, all ports of a host are one site. */
    private static boolean isFromElsewhere(Exchange exchange) {
        Optional<String> site = exchange.header("Sec-Fetch-Site");
        if (site.isPresent()) {
            return !site.get().equals("same-origin") && !(site.get().equals("none") && exchange.isRead());
        }
        return exchange.header("Origin")
                .map(origin -> !origin.equals(exchange.origin()))
                .orElse(!exchange.isRead());
    }

    private void signIn(Exchange exchange) throws IOException {
        Grant browser = ask(exchange.query("code").orElse(""), SignIn::new)
                .orElseThrow(() -> new HttpError(
                        401, "This link was used already, or has expired. Run 'quern web' for a new one."));
        DefaultCookie cookie = new DefaultCookie(cookieName, Tokens.sign(secret, browser.id()));
        cookie.setPath("/");
        cookie.setHttpOnly(true);
        cookie.setSecure(exchange.isSecure());
        cookie.setSameSite(CookieHeaderNames.SameSite.Strict);
        exchange.setHeader("Set-Cookie", ServerCookieEncoder.STRICT.encode(cookie));
        if (isFromElsewhere(exchange)) {
            // After a click in a web page, such as a notebook's terminal, a redirect would count as that page's too.
            exchange.setHeader("Refresh", "0; url=/");
            exchange.send("text/html", new byte[0]);
        } else {
            exchange.setHeader("Location", "/");
            exchange.sendEmpty(303);
        }
    }

    /** The only way to make Hadoop's client send a token by configuration is its OAuth 2 mode, which asks here first. */
    private void exchangeCredential(Exchange exchange) throws IOException {
        String token = exchange.form().getOrDefault("client_secret", "");
        scopeOf(token, Kind.TOKEN, BAD_TOKEN);
        exchange.json(new AccessToken(token, "Bearer", 3600));
    }

    private record AccessToken(String access_token, String token_type, int expires_in) {}

    private Scope scopeOf(String token, Kind kind, String refusal) {
        return ask(token, FindGrant::new)
                .filter(grant -> grant.kind() == kind)
                .orElseThrow(() -> new HttpError(401, refusal))
                .scope();
    }

    /** Asks about a token's id, unless the token is forged. */
    private Optional<Grant> ask(String token, Function<String, Request<Grant>> question) {
        try {
            return Tokens.verify(secret, token).map(question).map(master::call);
        } catch (QuernException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
