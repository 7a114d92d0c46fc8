package quern.common.metrics;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import quern.common.job.AttemptInfo;
import quern.common.job.Locality;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;

/**
 * What this process has counted since it started. These are plain adders, which Micrometer reads, so that it is loaded
 * only where somebody scrapes.
 */
public enum Tally {
    JOBS(Role.MASTER, "Jobs that ended.", Label.ENDING),
    JOB_SECONDS(Role.MASTER, "Time from submission to end, of the jobs that ended.", Label.ENDING),
    ATTEMPTS(Role.MASTER, "Attempts that ended.", Label.KIND, Label.ENDING),
    ATTEMPT_SECONDS(Role.MASTER, "Time that slots spent on the attempts that ended.", Label.KIND, Label.ENDING),
    ATTEMPT_FAILURES(Role.MASTER, "Attempts that failed, by who is to blame.", Label.BLAME),
    BACKUP_ATTEMPTS(Role.MASTER, "Attempts that raced a straggler.", Label.ENDING),
    MAPS(Role.MASTER, "Maps that succeeded, by their distance from their input.", Label.LOCALITY),
    TASK_INPUT_BYTES(Role.MASTER, "Bytes that successful attempts read from the store."),
    TASK_SHUFFLE_BYTES(Role.MASTER, "Bytes that successful attempts wrote for the next stage."),
    TASK_OUTPUT_BYTES(Role.MASTER, "Bytes that successful attempts wrote to the store."),
    TASK_SPILLS(Role.MASTER, "Times that successful attempts moved records from memory to disk."),

    CLONES(Role.NODE, "Chunks copied to this node, to repair, drain or rebalance."),
    CLONED_BYTES(Role.NODE, "Bytes copied to this node, to repair, drain or rebalance."),
    CLONE_FAILURES(Role.NODE, "Chunks that this node could not copy."),
    CORRUPT_REPLICAS(Role.NODE, "Replicas that were found damaged."),
    SCRUBBED_BYTES(Role.NODE, "Bytes of replicas that were checked in the background."),

    RECEIVED_BYTES(Role.ANY, "Bulk bytes that came with requests.", Label.REQUEST),
    SENT_BYTES(Role.ANY, "Bulk bytes that went with replies.", Label.REQUEST),
    REQUEST_FAILURES(Role.ANY, "Requests that were answered with an error.", Label.REQUEST, Label.CODE);

    enum Role {
        MASTER,
        NODE,
        ANY
    }

    /** The known values are counted from 0, since Prometheus sees no increase in a series' first sample. */
    @SuppressWarnings("Immutable") // The lists are.
    record Label(String name, List<?> known) {
        static final Label ENDING = new Label("state", List.of(RunState.SUCCEEDED, RunState.FAILED, RunState.KILLED));
        static final Label KIND = new Label("kind", List.of(AttemptInfo.Kind.values()));
        static final Label BLAME = new Label("blame", List.of(TaskFailure.Blame.values()));
        static final Label LOCALITY = new Label("locality", List.of(Locality.values()));
        static final Label REQUEST = new Label("request", List.of());
        static final Label CODE = new Label("code", List.of());
    }

    final Role role;
    final String help;

    @SuppressWarnings("ImmutableEnumChecker")
    final List<Label> labels;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Map<List<?>, LongAdder> sums = new ConcurrentHashMap<>();

    Tally(Role role, String help, Label... labels) {
        this.role = role;
        this.help = help;
        this.labels = List.of(labels);
    }

    /** Each label takes a value from a small set, such as an enum's. Times are given in milliseconds. */
    public void add(long amount, Object... labelValues) {
        sumOf(List.of(labelValues)).add(amount);
    }

    /** The sum for each list of label values. */
    Map<List<?>, LongAdder> sums() {
        startAtZero(List.of());
        return Collections.unmodifiableMap(sums);
    }

    private void startAtZero(List<?> values) {
        if (values.size() == labels.size()) {
            var _ = sumOf(values);
            return;
        }
        for (Object value : labels.get(values.size()).known()) {
            startAtZero(Stream.concat(values.stream(), Stream.of(value)).toList());
        }
    }

    private LongAdder sumOf(List<?> labelValues) {
        return sums.computeIfAbsent(labelValues, _ -> new LongAdder());
    }
}
