package quern.common.rpc;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** The requests that a server understands, and who handles each. Fill it before the server starts. */
public final class Routes {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);

    /** Handles a request. It runs on a network thread, so it must not block; what it throws fails the call. */
    @FunctionalInterface
    public interface Handler<Q, R> {
        void handle(Q request, Call<R> call) throws IOException;
    }

    /** Turns a request into its reply. */
    @FunctionalInterface
    public interface Answerer<Q, R> {
        R answer(Q request) throws IOException;
    }

    /** Takes every request, whatever its type. */
    public interface Dispatcher {
        <R> void dispatch(Request<R> request, Call<R> call);
    }

    private record Route(Class<? extends Request<?>> type, Handler<?, ?> handler) {}

    private final Map<String, Route> routes = new HashMap<>();
    private final List<LongConsumer> disconnectListeners = new ArrayList<>();

    public <R, Q extends Request<R>> Routes on(Class<Q> type, Handler<Q, R> handler) {
        return add(new Route(type, handler));
    }

    /** Runs a handler that may block on the executor. */
    public <R, Q extends Request<R>> Routes on(Class<Q> type, Executor executor, Handler<Q, R> handler) {
        return on(type, (request, call) -> executor.execute(() -> run(handler, request, call)));
    }

    public <R, Q extends Request<R>> Routes answer(Class<Q> type, Answerer<Q, R> answerer) {
        return on(type, (request, call) -> call.reply(answerer.answer(request)));
    }

    /** Tells the listener the {@link Call#connection} of each connection that closes. */
    public Routes onDisconnect(LongConsumer listener) {
        disconnectListeners.add(listener);
        return this;
    }

    /** Routes for the same requests that hand every one to the dispatcher, which can then choose its thread. */
    public Routes through(Dispatcher dispatcher) {
        Routes front = new Routes();
        Handler<Request<Object>, Object> handler = dispatcher::dispatch;
        routes.values().forEach(route -> front.add(new Route(route.type(), handler)));
        return front;
    }

    @SuppressWarnings("unchecked") // on() pairs each type with a handler of that type.
    public <R> void dispatch(Request<R> request, Call<R> call) {
        run((Handler<Request<R>, R>) route(Messages.nameOf(request.getClass())).handler(), request, call);
    }

    public void disconnected(long connection) {
        disconnectListeners.forEach(listener -> listener.accept(connection));
    }

    Class<? extends Request<?>> typeNamed(String name) {
        return route(name).type();
    }

    private Routes add(Route route) {
        if (routes.putIfAbsent(Messages.nameOf(route.type()), route) != null) {
            throw new IllegalStateException("Two routes share the name of " + route.type());
        }
        return this;
    }

    private Route route(String name) {
        Route route = routes.get(name);
        if (route == null) {
            throw new QuernException(ErrorCode.REFUSED, "This process does not take " + name + " requests.");
        }
        return route;
    }

    private static <Q, R> void run(Handler<Q, R> handler, Q request, Call<R> call) {
        try {
            handler.handle(request, call);
        } catch (IOException | RuntimeException e) {
            QuernException failure = QuernException.from(e);
            if (failure.code() == ErrorCode.INTERNAL) {
                LOG.error("Failed to handle {}", request.getClass().getSimpleName(), e);
            }
            call.fail(failure);
        }
    }
}
