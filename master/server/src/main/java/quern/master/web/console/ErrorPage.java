package quern.master.web.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import quern.master.web.http.Exchange;
import quern.master.web.http.HttpError;

/** An error for a person to read. The page holds its own style, since a browser that is signed out can load none. */
final class ErrorPage {
    private static final String POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:;"
            + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    /** A browser that another site sent here kept its cookie back, and sends it when it follows the link. */
    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>Quern</title>
            <link rel="icon" href="data:,">
            <style>%s</style>
            <main class="page" style="max-width: 36em; margin: auto; padding: 20vh 16px; overflow-wrap: anywhere">
              <h1>%s</h1>
              <p role="alert">%s</p>
              <p class="hint">If this browser is signed in, <a href="/">open the console</a>.</p>
            </main>
            """;

    private ErrorPage() {}

    /** Whether the answer will fill a browser's window. */
    static boolean suits(Exchange exchange) {
        return exchange.header("Sec-Fetch-Dest").orElse("").equals("document");
    }

    static void send(Exchange exchange, HttpError error) throws IOException {
        String heading = error.status() == 401 ? "Sign in to Quern" : "Quern cannot show this";
        String message = error.getMessage()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replaceAll("'(quern [a-z]+)'", "<code>$1</code>");
        try (InputStream theme = requireNonNull(ErrorPage.class.getResourceAsStream("theme.css"))) {
            String page = PAGE.formatted(new String(theme.readAllBytes(), UTF_8), heading, message);
            exchange.setHeader("Content-Security-Policy", POLICY);
            exchange.send(error.status(), "text/html; charset=utf-8", page.getBytes(UTF_8));
        }
    }
}
