package quern.bench.scale;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.NodeRef;
import quern.common.job.AttemptId;
import quern.common.job.Counters;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Address;
import quern.common.rpc.Request;
import quern.common.store.Chunk;
import quern.common.store.NodeProtocol;
import quern.common.store.WriteProtocol;

/** A node that never fails and only pretends to work, but tells the master all that a real one would. */
final class IdealNode {
    private static final long HEARTBEAT_MILLIS = 1000;
    private static final int MEAN_TASK_MILLIS = 10_000;
    private static final List<ClusterStatus.Dir> DIRS =
            List.of(new ClusterStatus.Dir("/data", ClusterStatus.DirState.ONLINE, 1L << 42));

    private record Span(long startMillis, long millis) {}

    final NodeRef ref;

    private final TimedMaster master;
    private final long connection;

    private final WorkProtocol.WorkerId worker;
    private final List<Chunk> added = new ArrayList<>();
    private final Map<AttemptId, Span> working = new HashMap<>();
    private long epoch;
    private long heartbeats;

    IdealNode(TimedMaster master, int number, String rack, int slots) {
        this.master = master;
        this.connection = number + 1L;

        this.ref = new NodeRef("node" + number, Address.loopback(number), rack);
        this.worker = new WorkProtocol.WorkerId(ref.id(), 1);
        NodeProtocol.Session session = master.call(new NodeProtocol.Join(ref, null, "", 0, DIRS, Map.of()))
                .session();
        send(new NodeProtocol.ReportReplicas(session, List.of(), true), _ -> {});
        send(new WorkProtocol.Enlist(ref, 1, slots, List.of(), List.of()), granted -> {
            epoch = granted;
            poll(0);
            master.every(HEARTBEAT_MILLIS, () -> heartbeat(session));
        });
    }

    void store(Chunk chunk) {
        added.add(chunk);
    }

    private <R> void send(Request<R> request, Consumer<R> onReply) {
        master.send(connection, request, onReply);
    }

    private void heartbeat(NodeProtocol.Session session) {
        send(
                new NodeProtocol.Heartbeat(
                        session, ++heartbeats, DIRS, List.copyOf(added), List.of(), List.of(), List.of()),
                _ -> {});
        added.clear();
        List<WorkProtocol.Progress> progress = new ArrayList<>();
        working.forEach((attempt, span) -> progress.add(new WorkProtocol.Progress(
                attempt, (double) (master.nowMillis() - span.startMillis) / span.millis, false, 0)));
        send(new WorkProtocol.WorkerHeartbeat(worker, epoch, progress), _ -> {});
    }

    private void poll(long received) {
        send(new WorkProtocol.PollWork(worker, epoch, received), work -> {
            poll(work.sequence());
            for (WorkProtocol.Assignment assignment : work.start()) {
                if (assignment.ranges().isEmpty()) {
                    send(
                            new WorkProtocol.DescribeJob(assignment.attempt().job()),
                            brief -> awaitOutputs(
                                    assignment.attempt(), "", brief.tasks().getFirst()));
                } else {
                    work(assignment.attempt(), null);
                }
            }
        });
    }

    private void awaitOutputs(AttemptId reduce, String cursor, int missing) {
        if (missing > 0) {
            send(
                    new WorkProtocol.AwaitOutputs(reduce, cursor),
                    outputs -> awaitOutputs(
                            reduce,
                            outputs.cursor(),
                            missing - outputs.locations().size()));
        } else {
            var part = new WriteProtocol.WrittenFile("part-" + reduce.task(), false, 0, List.of());
            work(reduce, new WriteProtocol.Written(master.random.nextLong(), List.of(part)));
        }
    }

    private void work(AttemptId attempt, WriteProtocol.@Nullable Written written) {
        long millis = Math.round(MEAN_TASK_MILLIS * master.random.nextDouble(0.7, 1.3));
        working.put(attempt, new Span(master.nowMillis(), millis));
        master.after(millis, () -> {
            working.remove(attempt);
            Map<String, Long> counters =
                    Map.of(Counters.INPUT_BYTES, 1L, Counters.INPUT_RECORDS, 1L, Counters.SHUFFLE_BYTES, 1L);
            TaskResult result = new TaskResult(counters, 0, 0, new byte[0], written, List.of());
            send(new WorkProtocol.ReportAttempt(worker, attempt, result, null, false), _ -> {});
        });
    }
}
