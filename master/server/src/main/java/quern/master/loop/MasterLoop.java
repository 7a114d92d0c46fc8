package quern.master.loop;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.rpc.Call;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.master.journal.Journal;

/**
 * Runs a {@link MasterCore} on two threads. One owns the state. The other commits a batch while the next one fills, so
 * the busier the master is, the more requests share a sync.
 */
public final class MasterLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(MasterLoop.class);
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final int MAX_CHANGES_BEFORE_A_STEP = 2000;

    private final MasterCore core;
    private final Journal journal;
    private final Consumer<Throwable> onFailure;

    /** Bounded by what each connection may have unanswered. */
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();

    private final ExecutorService stateThread = thread("master");
    private final ExecutorService journalThread = thread("journal");
    private boolean committing;
    private boolean stopped;

    private MasterLoop(MasterCore core, Journal journal, Consumer<Throwable> onFailure) {
        this.core = core;
        this.journal = journal;
        this.onFailure = onFailure;
    }

    /** Loads the components from the journal and runs them. A bug or a failed sync halts the process. */
    public static MasterLoop start(Journal journal, Function<Environment, List<Component>> components) {
        return start(journal, components, MasterLoop::halt);
    }

    public static void halt(Throwable failure) {
        LOG.error("The master cannot go on. Nothing that it acknowledged is lost; start it again.", failure);
        Runtime.getRuntime().halt(1);
    }

    /** After a failure, the loop answers nothing more. */
    public static MasterLoop start(
            Journal journal, Function<Environment, List<Component>> components, Consumer<Throwable> onFailure) {
        long startMillis = System.currentTimeMillis();
        long startNanos = System.nanoTime();
        LongSupplier clock = () -> startMillis + (System.nanoTime() - startNanos) / 1_000_000;
        MasterCore core = new MasterCore(clock, new SplittableRandom(new SecureRandom().nextLong()));
        core.start(journal, components.apply(core));
        MasterLoop loop = new MasterLoop(core, journal, onFailure);
        loop.stateThread.execute(loop::run);
        return loop;
    }

    /** The components' requests, for a listener or for direct calls from any thread. More may be added to them. */
    public Routes routes() {
        return core.routes()
                .through(new Routes.Dispatcher() {
                    @Override
                    public <R> void dispatch(Request<R> request, Call<R> call) {
                        events.add(() -> core.dispatch(request, call));
                    }
                })
                .onDisconnect(connection -> events.add(() -> core.disconnected(connection)));
    }

    private void run() {
        List<Runnable> waiting = new ArrayList<>();
        long nextTick = System.nanoTime();
        try {
            while (!stopped) {
                flush();
                Runnable first = events.poll(mayStep() ? 0 : nextTick - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (first != null) {
                    waiting.add(first);
                    events.drainTo(waiting);
                    waiting.forEach(Runnable::run);
                    waiting.clear();
                }
                if (mayStep()) {
                    core.step();
                }
                if (System.nanoTime() - nextTick >= 0) {
                    core.tick();
                    nextTick = System.nanoTime() + TICK_NANOS;
                }
            }
        } catch (InterruptedException | RuntimeException | Error e) {
            onFailure.accept(e);
        }
    }

    /** Long work must not outrun the journal: every reply would wait behind its changes. */
    private boolean mayStep() {
        return core.hasSteps() && core.openChanges() < MAX_CHANGES_BEFORE_A_STEP;
    }

    private void flush() {
        if (committing) {
            return;
        }
        Batch batch = core.takeBatch();
        if (batch.changes().isEmpty() && !(journal.isShared() && batch.hasReplies())) {
            batch.release();
        } else {
            committing = true;
            journalThread.execute(() -> commit(batch));
        }
    }

    private void commit(Batch batch) {
        try {
            journal.commit(batch.changes());
            batch.release();
            events.add(() -> committing = false);
        } catch (IOException | RuntimeException | Error e) {
            onFailure.accept(e);
        }
    }

    private static ExecutorService thread(String name) {
        return Executors.newSingleThreadExecutor(
                Thread.ofPlatform().name(name).daemon().factory());
    }

    /** Stops the threads. The journal stays open, and what was not answered yet never will be. */
    @Override
    public void close() {
        events.add(() -> stopped = true);
        stateThread.close();
        journalThread.close();
    }
}
