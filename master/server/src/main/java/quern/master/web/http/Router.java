package quern.master.web.http;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.json.Json;
import quern.common.web.Scope;

/**
 * Who handles which request, and what scope it takes. Fill it before the server starts.
 *
 * <p>In a pattern, {@code {name}} stands for one segment and a last {@code {name*}} for any number. The first match wins.
 */
public final class Router {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    /** Answers a request. It has a virtual thread to itself, so it may block; what it throws becomes the answer. */
    @FunctionalInterface
    public interface Handler {
        void handle(Exchange exchange) throws IOException;
    }

    /** Says what the sender may do, or throws. */
    @FunctionalInterface
    public interface Authenticator {
        Scope authenticate(Exchange exchange);
    }

    /** Answers with an error. */
    @FunctionalInterface
    public interface ErrorFormat {
        void send(Exchange exchange, HttpError error) throws IOException;
    }

    private record Route(
            String method, String pattern, @Nullable Scope scope, Handler handler) {}

    private final Authenticator authenticator;
    private final List<Route> routes = new ArrayList<>();
    private final Map<Predicate<Exchange>, ErrorFormat> errorFormats = new LinkedHashMap<>();

    public Router(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    /** Takes HEAD too. */
    public Router get(String pattern, Scope scope, Handler handler) {
        return on("GET", pattern, scope, handler);
    }

    public Router post(String pattern, Scope scope, Handler handler) {
        return on("POST", pattern, scope, handler);
    }

    public Router on(String method, String pattern, Scope scope, Handler handler) {
        routes.add(new Route(method, pattern, scope, handler));
        return this;
    }

    /** A route that takes no token. */
    public void open(String method, String pattern, Handler handler) {
        routes.add(new Route(method, pattern, null, handler));
    }

    /** Replaces {@code {"error": message}} for some requests. */
    public void formatErrors(Predicate<Exchange> requests, ErrorFormat format) {
        errorFormats.put(requests, format);
    }

    /** Answers the request, or throws if the connection must be cut. */
    void serve(Exchange exchange) throws IOException {
        try {
            exchange.parse();
            dispatch(exchange);
        } catch (HttpError e) {
            fail(exchange, e);
        } catch (IOException e) {
            if (exchange.isAnswered()) {
                throw e;
            }
            fail(exchange, HttpError.of(QuernException.from(e)));
        } catch (RuntimeException e) {
            QuernException failure = QuernException.from(e);
            if (failure.code() == ErrorCode.INTERNAL) {
                // Never the query, which may hold a token.
                LOG.error("Failed to answer {} {}", exchange.method(), exchange.rawPath(), e);
            }
            fail(exchange, HttpError.of(failure));
        }
    }

    private void dispatch(Exchange exchange) throws IOException {
        String method = exchange.isRead() ? "GET" : exchange.method();
        List<String> allowed = new ArrayList<>();
        for (Route route : routes) {
            Optional<Map<String, String>> variables = match(route.pattern(), exchange.path());
            if (variables.isPresent() && route.method().equals(method)) {
                Scope needed = route.scope();
                exchange.admit(variables.get(), needed == null ? null : () -> authorize(exchange, needed));
                route.handler().handle(exchange);
                return;
            }
            variables.ifPresent(_ -> allowed.add(route.method()));
        }
        authenticator.authenticate(exchange);
        if (allowed.isEmpty()) {
            throw new HttpError(404, "Nothing is served at " + exchange.path() + ".");
        }
        exchange.setHeader(
                "Allow", String.join(", ", allowed.stream().distinct().toList()));
        throw new HttpError(405, exchange.path() + " does not take " + method + ".");
    }

    private Scope authorize(Exchange exchange, Scope needed) {
        Scope held = authenticator.authenticate(exchange);
        if (!held.includes(needed)) {
            throw new HttpError(
                    403, held == Scope.READ ? "This token is read-only." : "This token is for metrics only.");
        }
        return held;
    }

    private static Optional<Map<String, String>> match(String pattern, String path) {
        String[] wanted = pattern.split("/", -1);
        boolean hasTail = pattern.endsWith("*}");
        String[] given = path.split("/", hasTail ? wanted.length : -1);
        if (given.length != wanted.length && !(hasTail && given.length == wanted.length - 1)) {
            return Optional.empty();
        }
        Map<String, String> variables = new HashMap<>();
        for (int i = 0; i < wanted.length; i++) {
            String segment = i < given.length ? given[i] : "";
            if (wanted[i].startsWith("{")) {
                variables.put(wanted[i].replaceAll("[{*}]", ""), segment);
            } else if (!wanted[i].equals(segment)) {
                return Optional.empty();
            }
        }
        return Optional.of(variables);
    }

    private void fail(Exchange exchange, HttpError error) throws IOException {
        if (exchange.isAnswered()) {
            // The client cannot be told why. The reason is quoted, since a file's name may hold a line break.
            String reason = Json.MAPPER.writeValueAsString(error.getMessage());
            LOG.warn("Cut the answer to {} {}: {}", exchange.method(), exchange.rawPath(), reason);
            throw new IOException(error);
        }
        if (error.status() == 401) {
            exchange.setHeader("WWW-Authenticate", "Bearer");
        }
        for (Map.Entry<Predicate<Exchange>, ErrorFormat> format : errorFormats.entrySet()) {
            if (format.getKey().test(exchange)) {
                format.getValue().send(exchange, error);
                return;
            }
        }
        exchange.json(error.status(), Map.of("error", error.getMessage()));
    }
}
