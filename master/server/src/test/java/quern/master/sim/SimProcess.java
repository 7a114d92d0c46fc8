package quern.master.sim;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Request;
import quern.master.loop.FutureCall;

/** One process that talks to the master: its timers, its connection, and the faults that may befall them. */
public final class SimProcess {
    /** The chances that a message is lost, that it is seconds late, and that a request comes twice. */
    public record Weather(double loss, double delay, double repeat) {
        public static final Weather CALM = new Weather(0, 0, 0);
    }

    private static final long CALL_TIMEOUT_MILLIS = 30_000;
    private static final long RETRY_MILLIS = 200;
    private static final int MAX_DELAY_MILLIS = 12_000;

    private final Timeline timeline;
    private final SimMaster master;
    private final Supplier<Weather> weather;
    private final Set<Runnable> unanswered = new LinkedHashSet<>();
    private long connection;
    private boolean alive = true;
    private long pausedUntilMillis;
    private long muteUntilMillis;
    private long deafUntilMillis;

    public SimProcess(Timeline timeline, SimMaster master, Supplier<Weather> weather) {
        this.timeline = timeline;
        this.master = master;
        this.weather = weather;
    }

    /** Whether it would answer a peer now. */
    public boolean isReachable() {
        return alive && timeline.nowMillis() >= Math.max(pausedUntilMillis, Math.max(muteUntilMillis, deafUntilMillis));
    }

    /** The action waits while the process is paused, and never runs once it is killed. */
    public void after(long millis, Runnable action) {
        timeline.after(millis, () -> {
            if (alive && pausedUntilMillis > timeline.nowMillis()) {
                after(pausedUntilMillis - timeline.nowMillis(), action);
            } else if (alive) {
                action.run();
            }
        });
    }

    /** One try. Exactly one of the callbacks runs, unless the process is killed first. */
    public <R> void send(Request<R> request, Consumer<R> onReply, Consumer<QuernException> onFailure) {
        send(timeline.random().nextLong(), request, onReply, onFailure);
    }

    /** Tries again, under the same id, for as long as the master is out of reach. */
    public <R> void call(Request<R> request, Consumer<R> onReply, Consumer<QuernException> onFailure) {
        call(timeline.random().nextLong(), request, onReply, onFailure);
    }

    private <R> void call(long id, Request<R> request, Consumer<R> onReply, Consumer<QuernException> onFailure) {
        send(id, request, onReply, failure -> {
            if (failure.code() == ErrorCode.UNAVAILABLE) {
                after(RETRY_MILLIS, () -> call(id, request, onReply, onFailure));
            } else {
                onFailure.accept(failure);
            }
        });
    }

    private <R> void send(long id, Request<R> request, Consumer<R> onReply, Consumer<QuernException> onFailure) {
        Exchange<R> exchange = new Exchange<>(onReply, onFailure);
        unanswered.add(exchange);
        if (!master.isUp()) {
            timeline.after(1, exchange);
            return;
        }
        if (connection == 0) {
            connection = master.connect(this::connectionClosed);
        }
        timeline.after(CALL_TIMEOUT_MILLIS, exchange);
        long via = connection;
        for (int copies = timeline.chance(weather.get().repeat) ? 2 : 1; copies > 0; copies--) {
            FutureCall<R> call = new FutureCall<>(id, via, new CompletableFuture<>());
            call.answer().whenComplete((reply, failure) -> travel(deafUntilMillis, () -> exchange.end(reply, failure)));
            travel(muteUntilMillis, () -> master.deliver(request, call));
        }
    }

    private void travel(long cutUntilMillis, Runnable arrive) {
        if (timeline.nowMillis() >= cutUntilMillis && !timeline.chance(weather.get().loss)) {
            timeline.after(
                    timeline.random().nextInt(timeline.chance(weather.get().delay) ? MAX_DELAY_MILLIS : 2), arrive);
        }
    }

    /** A call that awaits its answer. Running it gives up. */
    private final class Exchange<R> implements Runnable {
        private final Consumer<R> onReply;
        private final Consumer<QuernException> onFailure;

        Exchange(Consumer<R> onReply, Consumer<QuernException> onFailure) {
            this.onReply = onReply;
            this.onFailure = onFailure;
        }

        void end(@Nullable R reply, @Nullable Throwable failure) {
            if (unanswered.remove(this)) {
                after(
                        0,
                        failure == null
                                ? () -> onReply.accept(reply)
                                : () -> onFailure.accept(QuernException.from(failure)));
            }
        }

        @Override
        public void run() {
            if (unanswered.contains(this)) {
                end(null, new QuernException(ErrorCode.UNAVAILABLE, "The master did not answer."));
            }
        }
    }

    private void connectionClosed() {
        connection = 0;
        List.copyOf(unanswered).forEach(Runnable::run);
    }

    public void dropConnection() {
        master.disconnect(connection);
    }

    public void kill() {
        alive = false;
        dropConnection();
    }

    public void pause(long millis) {
        pausedUntilMillis = timeline.nowMillis() + millis;
    }

    /** Loses all that it sends, for a while. */
    public void mute(long millis) {
        muteUntilMillis = timeline.nowMillis() + millis;
    }

    /** Loses all that it is sent, for a while. */
    public void deafen(long millis) {
        deafUntilMillis = timeline.nowMillis() + millis;
    }
}
