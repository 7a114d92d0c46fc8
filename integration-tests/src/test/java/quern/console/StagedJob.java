package quern.console;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import quern.common.cluster.ClusterStatus;
import quern.common.job.AttemptId;
import quern.common.job.AttemptInfo;
import quern.common.job.AttemptInfo.Kind;
import quern.common.job.JobStatus;
import quern.common.job.Locality;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.rpc.Address;

/** The record of a job that never ran: maps, then reduces, each put on the first free slot and taking about 10 s. */
final class StagedJob {
    static final long BYTES = 64 << 20;
    private static final long SUBMITTED_MILLIS = 1_700_000_000_000L;
    private static final int SLOTS = 2;
    private static final int RACK_SIZE = 40;

    /** An attempt that a test may change before it is written down. */
    static final class Run {
        final Kind kind;
        final int task;
        final String node;
        long delayMillis;
        long millis;
        long bytes = BYTES;
        long spills;
        Locality locality = Locality.NODE;
        boolean failsFirst;
        boolean overtaken;

        Run(Kind kind, int task, String node) {
            this.kind = kind;
            this.task = task;
            this.node = node;
            millis = 9000 + task * 7919L % 2000;
        }
    }

    private record Slot(long freeMillis, int node) {}

    final String id;
    final List<AttemptInfo> attempts = new ArrayList<>();
    private final int nodeCount;
    private final List<JobStatus.Stage> stages = new ArrayList<>();
    private long endMillis;

    StagedJob(String id, int nodeCount, int maps, int reduces, Consumer<Run> quirk) {
        this.id = id;
        this.nodeCount = nodeCount;
        stage(Kind.MAP, maps, quirk);
        stage(Kind.REDUCE, reduces, quirk);
    }

    private void stage(Kind kind, int tasks, Consumer<Run> quirk) {
        PriorityQueue<Slot> slots =
                new PriorityQueue<>(Comparator.comparingLong(Slot::freeMillis).thenComparing(Slot::node));
        IntStream.range(0, nodeCount * SLOTS).forEach(i -> slots.add(new Slot(endMillis, i / SLOTS)));

        for (int task = 0; task < tasks; task++) {
            Slot slot = slots.remove();
            Run run = new Run(kind, task, "n" + slot.node);
            quirk.accept(run);
            long now = slot.freeMillis + run.delayMillis;
            if (run.failsFirst) {
                now = add(run, now, false, new TaskFailure(TaskFailure.Blame.CODE, "It threw.", "", null));
            }
            now = run.overtaken ? overtake(run, now) : add(run, now, false, null);
            slots.add(new Slot(now, slot.node));
            endMillis = Math.max(endMillis, now);
        }
        stages.add(new JobStatus.Stage(kind == Kind.MAP ? "map" : "reduce", tasks, 0, tasks, 1));
    }

    private long overtake(Run run, long startMillis) {
        long end = add(run, startMillis, false, new TaskFailure(TaskFailure.Blame.NOBODY, "Another won.", "", null));
        Run backup = new Run(run.kind, run.task, run.node.equals("n0") ? "n1" : "n0");
        return add(backup, end - backup.millis, true, null);
    }

    private long add(Run run, long startMillis, boolean backup, TaskFailure failure) {
        RunState state = failure == null
                ? RunState.SUCCEEDED
                : failure.blame() == TaskFailure.Blame.NOBODY ? RunState.KILLED : RunState.FAILED;
        attempts.add(new AttemptInfo(
                new AttemptId(id, stages.size(), run.task, attempts.size()),
                run.kind,
                run.node,
                run.locality,
                backup,
                state,
                SUBMITTED_MILLIS + startMillis,
                run.millis,
                failure,
                new AttemptInfo.Work(run.bytes, run.spills, 0)));
        return startMillis + run.millis;
    }

    /** They all share one address. */
    List<ClusterStatus.Node> nodes(Address address) {
        return IntStream.range(0, nodeCount)
                .mapToObj(i -> new ClusterStatus.Node(
                        "n" + i, address, "rack" + i / RACK_SIZE, ClusterStatus.NodeState.LIVE, "", 0, List.of()))
                .toList();
    }

    JobStatus status() {
        Map<Locality, Integer> locality = attempts.stream()
                .filter(attempt -> attempt.kind() == Kind.MAP && attempt.failure() == null)
                .collect(Collectors.toMap(AttemptInfo::locality, _ -> 1, Integer::sum));
        return new JobStatus(
                id,
                id,
                "/out",
                RunState.SUCCEEDED,
                SUBMITTED_MILLIS,
                endMillis,
                stages,
                Map.of(),
                locality,
                null,
                null,
                List.of(),
                List.of());
    }
}
