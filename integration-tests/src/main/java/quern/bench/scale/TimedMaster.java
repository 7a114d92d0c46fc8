package quern.bench.scale;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import quern.common.cluster.ClusterStatus;
import quern.common.rpc.Address;
import quern.common.rpc.Request;
import quern.common.settings.Settings;
import quern.master.journal.Journal;
import quern.master.loop.FutureCall;
import quern.master.loop.MasterCore;
import quern.master.scheduler.Scheduler;
import quern.master.store.Store;

/**
 * The real store and scheduler on a simulated clock, with a stopwatch on every event. Encoding and syncing, which a
 * real master does on other threads, are left out.
 */
final class TimedMaster {
    /** What one kind of event has cost the master's thread. */
    static final class Cost {
        long events;
        long nanos;
        long longestNanos;
    }

    private record Event(long millis, long order, Runnable action) {}

    private static final long TICK_MILLIS = 100;

    final Random random = new Random(1);
    final Map<String, Cost> costs = new TreeMap<>();

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::order));
    private final MasterCore core = new MasterCore(this::nowMillis, random);
    private long nowMillis = 1;
    private long sequence;

    TimedMaster() {
        var self = new ClusterStatus.Master(Address.loopback(0), true, 0, "", null);
        Store store = new Store(core, Settings.DEFAULTS, self);
        core.start(Journal.NONE, List.of(store, new Scheduler(core, Settings.DEFAULTS, store.jobs())));
        every(TICK_MILLIS, () -> time("tick", core::tick));
    }

    long nowMillis() {
        return nowMillis;
    }

    void after(long millis, Runnable action) {
        events.add(new Event(nowMillis + millis, sequence++, action));
    }

    void every(long millis, Runnable action) {
        after(millis, () -> {
            action.run();
            every(millis, action);
        });
    }

    /** The reply comes a millisecond after it is made. A refusal ends the benchmark. */
    <R> void send(long connection, Request<R> request, Consumer<R> onReply) {
        FutureCall<R> call = new FutureCall<>(++sequence, connection, new CompletableFuture<>());
        call.answer()
                .whenComplete(
                        (_, _) -> after(1, () -> onReply.accept(call.answer().join())));
        time(request.getClass().getSimpleName(), () -> core.dispatch(request, call));
    }

    /** Runs the simulation until the reply comes. */
    <R> R call(Request<R> request) {
        CompletableFuture<R> reply = new CompletableFuture<>();
        send(0, request, reply::complete);
        while (!reply.isDone()) {
            runNext();
        }
        return reply.join();
    }

    void runFor(long millis) {
        for (long end = nowMillis + millis; nowMillis < end; ) {
            runNext();
        }
    }

    private void runNext() {
        if (core.hasSteps()) {
            time("later step", core::step);
        } else {
            Event next = events.remove();
            nowMillis = next.millis;
            next.action.run();
        }
    }

    private void time(String kind, Runnable event) {
        long start = System.nanoTime();
        event.run();
        long nanos = System.nanoTime() - start;
        Cost cost = costs.computeIfAbsent(kind, _ -> new Cost());
        cost.events++;
        cost.nanos += nanos;
        cost.longestNanos = Math.max(cost.longestNanos, nanos);
        core.takeBatch().release();
    }
}
