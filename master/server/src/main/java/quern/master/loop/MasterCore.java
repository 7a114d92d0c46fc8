package quern.master.loop;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.ForwardingCall;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.master.journal.Change;
import quern.master.journal.Table;
import quern.master.journal.Tables;

/**
 * Turns events into batches of changes and replies. It has no thread, clock or disk of its own: {@link MasterLoop}
 * drives it in a real master, and a simulation can drive it just as well.
 *
 * <p>A handler that throws a {@link QuernException} fails its call. Any other exception leaves the state in doubt: it
 * comes out of the event's method, and the driver must then drop the core and its open batch.
 */
public final class MasterCore implements Environment, Routes.Dispatcher {
    private final LongSupplier clock;
    private final RandomGenerator random;
    private final long epoch;
    private final Routes routes = new Routes();
    private final Receipts receipts = new Receipts(this);
    private final Map<Long, List<Runnable>> retriesOfUnanswered = new HashMap<>();
    private final Deque<Runnable> steps = new ArrayDeque<>();
    private List<Component> components = List.of();
    private Batch open = new Batch();

    public MasterCore(LongSupplier clock, RandomGenerator random) {
        this.clock = clock;
        this.random = random;
        this.epoch = random.nextLong();
    }

    /** Loads the components, in order. */
    public void start(Tables tables, List<? extends Component> parts) {
        components = List.copyOf(parts);
        receipts.load(tables);
        for (Component component : components) {
            component.load(tables);
            component.route(routes);
        }
    }

    @Override
    public <R> void dispatch(Request<R> request, Call<R> call) {
        if (!(request instanceof Request.Once)) {
            routes.dispatch(request, new HeldCall<>(call, false));
            return;
        }
        Receipts.Receipt receipt = receipts.find(call.id());
        List<Runnable> retries = retriesOfUnanswered.get(call.id());
        if (receipt != null) {
            open.hold(() -> receipt.send(request, call));
        } else if (retries != null) {
            retries.add(() -> dispatch(request, call));
        } else {
            retriesOfUnanswered.put(call.id(), new ArrayList<>(0));
            routes.dispatch(request, new HeldCall<>(call, true));
        }
    }

    public void disconnected(long connection) {
        routes.disconnected(connection);
    }

    public void tick() {
        receipts.expire();
        components.forEach(Component::tick);
    }

    public boolean hasSteps() {
        return !steps.isEmpty();
    }

    /** Runs the oldest step that was put off with {@link #later}, if there is one. */
    public void step() {
        Runnable step = steps.poll();
        if (step != null) {
            step.run();
        }
    }

    /** All that the events since the last batch produced. Batches must be committed and released in order. */
    public Batch takeBatch() {
        Batch taken = open;
        open = new Batch();
        return taken;
    }

    int openChanges() {
        return open.changes().size();
    }

    Routes routes() {
        return routes;
    }

    @Override
    public long nowMillis() {
        return clock.getAsLong();
    }

    @Override
    public RandomGenerator random() {
        return random;
    }

    @Override
    public long epoch() {
        return epoch;
    }

    @Override
    public <V> void put(Table<V> table, String key, V value) {
        open.changes().add(new Change(table, key, value));
    }

    @Override
    public void delete(Table<?> table, String key) {
        open.changes().add(new Change(table, key, null));
    }

    @Override
    public void later(Runnable step) {
        steps.add(step);
    }

    /** A call whose answer joins the open batch. */
    private final class HeldCall<R> extends ForwardingCall<R> {
        private final boolean once;
        private boolean answered;

        HeldCall(Call<R> call, boolean once) {
            super(call);
            this.once = once;
        }

        @Override
        public void reply(R value, ByteBuf payload) {
            if (answered) {
                payload.release();
                return;
            }
            if (once) {
                receipts.add(id(), value, null);
            }
            answer(() -> super.reply(value, payload));
        }

        @Override
        public void fail(QuernException failure) {
            if (failure.code() == ErrorCode.INTERNAL && failure.getCause() != null) {
                throw new IllegalStateException("A handler failed half-way", failure.getCause());
            }
            if (answered) {
                return;
            }
            // A late copy of a request must not succeed after its sender was told that it failed.
            if (once && failure.code() != ErrorCode.UNAVAILABLE) {
                receipts.add(id(), failure.getMessage(), failure.code());
            }
            answer(() -> super.fail(failure));
        }

        private void answer(Runnable send) {
            answered = true;
            open.hold(send);
            if (once) {
                requireNonNull(retriesOfUnanswered.remove(id())).forEach(MasterCore.this::later);
            }
        }
    }
}
