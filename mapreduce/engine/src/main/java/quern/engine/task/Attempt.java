package quern.engine.task;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;
import quern.api.Broadcast;
import quern.api.Bytes;
import quern.api.Counter;
import quern.api.Tally;
import quern.api.TaskContext;
import quern.common.job.Counters;
import quern.common.job.TaskFailure;
import quern.common.job.WorkProtocol.Assignment;
import quern.common.job.WorkProtocol.JobBrief;
import quern.engine.combine.SpillingTally;
import quern.engine.failure.TaskAbort;
import quern.engine.input.BadRecords;
import quern.engine.input.FilePart;
import quern.engine.input.MapInput;
import quern.engine.input.TextFile;
import quern.engine.memory.Workspace;
import quern.engine.plan.Stage;

/** One run through a task: what its functions see of it, and what the engine's parts share. */
final class Attempt implements TaskContext {
    private static final int MAX_COUNTERS = 1000;
    private static final int MAX_COUNTER_NAME_CHARS = 256;

    /** Something that the environment does, and may fail at. */
    @FunctionalInterface
    interface Outside<T> {
        T call() throws IOException;
    }

    final JobBrief job;
    final Assignment assignment;
    final Stage stage;
    final TaskEnvironment environment;
    final Slot slot;
    /** Of shuffled bytes. Tables and wide encodings have become UTF-8 by then. */
    final Charset charset;

    final Workspace workspace;
    final MapInput input;
    final Counter valuesRead = new Counter();

    private final Map<String, Counter> counters = new ConcurrentHashMap<>();
    private final Map<Broadcast<?>, List<?>> broadcasts = new HashMap<>();
    private volatile @Nullable FilePart<?> part;
    private volatile double fraction;
    private boolean hasTally;

    Attempt(
            JobBrief job,
            Assignment assignment,
            Stage stage,
            TaskEnvironment environment,
            Slot slot,
            BadRecords badRecords) {
        this.job = job;
        this.slot = slot;
        this.assignment = assignment;
        this.stage = stage;
        this.environment = environment;
        Charset encoding = Charset.forName(job.spec().program().encoding());
        this.charset = stage.readsTables() || TextFile.isWide(encoding) ? UTF_8 : encoding;
        this.workspace =
                new Workspace(slot.memory(), environment.scratchDirectory(), counter(Counters.SPILLS), this::keepAlive);
        boolean sampling = stage.sink() instanceof Stage.ToSample;
        this.input = new MapInput(
                this,
                slot.memory(),
                encoding,
                slot.maxLineBytes(),
                sampling,
                counter(Counters.INPUT_RECORDS),
                badRecords,
                new HashMap<>());
    }

    /** Calls on the environment, whose failures are not the job's. */
    static <T> T outside(Outside<T> action) {
        try {
            return action.call();
        } catch (IOException | RuntimeException e) {
            throw TaskAbort.environment(e);
        }
    }

    @Override
    public String jobId() {
        return assignment.attempt().job();
    }

    @Override
    public int task() {
        return assignment.attempt().task();
    }

    @Override
    public int tasks() {
        return job.tasks().get(assignment.attempt().stage());
    }

    @Override
    public Counter counter(String name) {
        Counter known = counters.get(name);
        if (known != null) {
            return known;
        }
        if (counters.size() >= MAX_COUNTERS || name.length() > MAX_COUNTER_NAME_CHARS) {
            throw TaskAbort.code(new IllegalArgumentException("A task may have " + MAX_COUNTERS
                    + " counters, with names of up to " + MAX_COUNTER_NAME_CHARS + " characters."));
        }
        return counters.computeIfAbsent(name, _ -> new Counter());
    }

    @Override
    public String inputPath() {
        FilePart<?> current = part;
        if (current != null) {
            return current.path();
        }
        if (assignment.ranges().isEmpty()) {
            throw new IllegalStateException("This task reads no file, so it has no input path.");
        }
        return assignment.ranges().getFirst().file().path();
    }

    @Override
    public Path directory() {
        return environment.workDirectory();
    }

    @Override
    @SuppressWarnings("unchecked") // Each list was decoded by its own broadcast's codec.
    public <T> List<T> read(Broadcast<T> broadcast) {
        Integer source = stage.broadcasts().get(broadcast);
        if (source == null) {
            throw new IllegalStateException("Add using(broadcast) to the step that reads a broadcast.");
        }
        return (List<T>) broadcasts.computeIfAbsent(
                broadcast,
                _ -> broadcastBy(source).stream().map(broadcast.codec()::decode).toList());
    }

    List<Bytes> broadcastBy(int source) {
        return BroadcastBytes.decode(outside(() -> environment.broadcast(source)), charset);
    }

    /** It is the job's own state, so it lives beside the budget, in the part of the heap that is left for that. */
    @Override
    public Tally tally(LongBinaryOperator operator) {
        if (hasTally) {
            throw new IllegalStateException(
                    "A task may have one tally. Make it in setUp, and drain it to use it again.");
        }
        hasTally = true;
        return new SpillingTally(
                workspace,
                slot.budgetBytes() / 4,
                operator,
                charset,
                slot.loans().get());
    }

    @Override
    public void keepAlive() {
        progress(fraction);
    }

    void progress(double done) {
        fraction = done;
        try {
            environment.progress(done);
        } catch (RuntimeException e) {
            throw TaskAbort.environment(e);
        }
    }

    void startReading(FilePart<?> next) {
        part = next;
    }

    TaskFailure.@Nullable BadRecord recordAtHand() {
        FilePart<?> current = part;
        return current == null ? null : current.recordAtHand();
    }

    long activity() {
        return input.records().value() + valuesRead.value();
    }

    Map<String, Long> counterValues() {
        Map<String, Long> values = new TreeMap<>();
        counters.forEach((name, counter) -> values.put(name, counter.value()));
        return values;
    }
}
