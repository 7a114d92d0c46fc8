package quern.master.sim;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import quern.common.rpc.Call;
import quern.common.rpc.Request;
import quern.master.journal.MemoryJournal;
import quern.master.loop.Batch;
import quern.master.loop.Component;
import quern.master.loop.Environment;
import quern.master.loop.MasterCore;

/** The real master's logic on a simulated clock. A crash loses the changes and replies that await their sync. */
public final class SimMaster {
    private static final long TICK_MILLIS = 100;

    /** What would halt a real master. */
    public static final class HaltException extends RuntimeException {
        HaltException(RuntimeException cause) {
            super(cause);
        }
    }

    private final Timeline timeline;
    private final Function<Environment, List<? extends Component>> components;
    private MemoryJournal journal = new MemoryJournal();
    private final Map<Long, Runnable> connections = new LinkedHashMap<>();
    private @Nullable MasterCore core;
    private long lastConnection;
    private long pausedUntilMillis;
    private boolean syncing;
    private boolean dirty;
    private UnaryOperator<Request<?>> tamper = UnaryOperator.identity();

    /** Starts it. The components are made afresh at each start. */
    public SimMaster(Timeline timeline, Function<Environment, List<? extends Component>> components) {
        this.timeline = timeline;
        this.components = components;
        start();
    }

    public MemoryJournal journal() {
        return journal;
    }

    /** Changes every request on its way in. */
    public void tamper(UnaryOperator<Request<?>> change) {
        tamper = change;
    }

    public boolean isUp() {
        return core != null;
    }

    public void start() {
        if (core == null) {
            core = new MasterCore(timeline::nowMillis, timeline.random());
            watch(core, fresh -> fresh.start(journal, components.apply(fresh)));
            tick(core);
        }
    }

    /** Restarts it on other metadata, as after the loss of its disk. */
    public void restartWith(MemoryJournal other) {
        crash();
        journal = other;
        start();
    }

    public void crash() {
        core = null;
        syncing = false;
        pausedUntilMillis = 0;
        List.copyOf(connections.keySet()).forEach(this::disconnect);
    }

    public void pause(long millis) {
        pausedUntilMillis = timeline.nowMillis() + millis;
    }

    long connect(Runnable onClose) {
        connections.put(++lastConnection, onClose);
        return lastConnection;
    }

    void disconnect(long connection) {
        Runnable onClose = connections.remove(connection);
        if (onClose != null) {
            onClose.run();
            run(core, current -> current.disconnected(connection));
        }
    }

    @SuppressWarnings("unchecked") // Tampering keeps a request's type.
    <R> void deliver(Request<R> request, Call<R> call) {
        run(core, current -> {
            if (connections.containsKey(call.connection())) {
                current.dispatch((Request<R>) tamper.apply(request), call);
            }
        });
    }

    private void tick(MasterCore owner) {
        run(owner, current -> {
            current.tick();
            timeline.after(TICK_MILLIS, () -> tick(owner));
        });
    }

    /** Runs one event, unless the master that it was meant for has crashed. */
    private void run(@Nullable MasterCore owner, Consumer<MasterCore> event) {
        if (owner == null || owner != core) {
            return;
        }
        if (pausedUntilMillis > timeline.nowMillis()) {
            timeline.after(pausedUntilMillis - timeline.nowMillis(), () -> run(owner, event));
            return;
        }
        watch(owner, event);
        if (owner.hasSteps()) {
            timeline.after(timeline.random().nextInt(2), () -> run(owner, MasterCore::step));
        }
        dirty = true;
        sync(owner);
    }

    private static void watch(MasterCore owner, Consumer<MasterCore> event) {
        try {
            event.accept(owner);
        } catch (RuntimeException e) {
            throw new HaltException(e);
        }
    }

    private void sync(MasterCore owner) {
        if (syncing || !dirty) {
            return;
        }
        dirty = false;
        Batch batch = owner.takeBatch();
        if (batch.changes().isEmpty()) {
            batch.release();
            return;
        }
        syncing = true;
        timeline.after(1 + timeline.random().nextInt(3), () -> {
            if (owner == core) {
                journal.commit(batch.changes());
                batch.release();
                syncing = false;
                sync(owner);
            }
        });
    }
}
