package quern.master.web.console;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.common.web.Scope;
import quern.master.web.http.Clients;
import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;
import quern.master.web.http.Router;

/** The console's pages, which lie beside this class in the jar, and the JSON API that they read. */
public final class Console {
    private static final Pattern ASSET = Pattern.compile("[a-z-]+\\.([a-z]+)");
    private static final Map<String, String> CONTENT_TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "svg", "image/svg+xml");

    /** With trusted types required and none allowed, the browser itself refuses to turn a string into markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private Console() {}

    public static void route(Router router, Clients clients) {
        router.get("/", Scope.READ, exchange -> send(exchange, "index.html"))
                .get("/console/{name}", Scope.READ, exchange -> send(exchange, exchange.variable("name")))
                .get("/api/session", Scope.READ, exchange -> exchange.json(Map.of("scope", exchange.checkAccess())));
        router.formatErrors(ErrorPage::suits, ErrorPage::send);
        new ClusterApi(clients.master()).route(router);
        new JobsApi(clients.master(), clients.jobs()).route(router);
        new FilesApi(clients.master(), clients.store()).route(router);
    }

    private static void send(Exchange exchange, String name) throws IOException {
        Matcher asset = ASSET.matcher(name);
        String type = asset.matches() ? CONTENT_TYPES.get(asset.group(1)) : null;
        try (InputStream content = type == null ? null : Console.class.getResourceAsStream(name)) {
            if (type == null || content == null) {
                throw new HttpError(404, "The console has no file " + name + ".");
            }
            exchange.setHeader("Content-Security-Policy", POLICY);
            exchange.send(type, content.readAllBytes());
        }
    }
}
