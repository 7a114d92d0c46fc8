package quern.master.scheduler;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.job.AttemptId;
import quern.common.job.TaskFailure;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol;
import quern.master.sim.SimProcess;

/** One process of a node, speaking the worker's side of {@link WorkProtocol}. */
final class SimWorker {
    private static final long HEARTBEAT_MILLIS = 1000;
    private static final long RETRY_MILLIS = 100;

    final SimProcess process;
    final NodeRef node;

    /** The partitions of each shuffle output that it holds. */
    final Map<AttemptId, List<List<Long>>> outputs = new LinkedHashMap<>();

    /** How many times slower than a healthy node it works. */
    int slowdown = 1;

    /** How long its runner takes to start, at its first attempt. */
    long startupMillis;

    private final JobCluster cluster;
    private final WorkProtocol.WorkerId id;
    private final int slots;
    private final Map<AttemptId, Supplier<WorkProtocol.Progress>> running = new LinkedHashMap<>();
    private long epoch;
    private long runnerUpMillis;

    SimWorker(JobCluster cluster, SimProcess process, NodeRef node, int slots) {
        this.cluster = cluster;
        this.process = process;
        this.node = node;
        this.slots = slots;
        this.id = new WorkProtocol.WorkerId(node.id(), cluster.timeline.random().nextLong());
        enlist();
        heartbeat();
    }

    /** One at a time, so that a worker that cannot hear the master falls silent too. */
    private void heartbeat() {
        process.after(HEARTBEAT_MILLIS, () -> {
            var progress = running.values().stream().map(Supplier::get).toList();
            process.send(new WorkProtocol.WorkerHeartbeat(id, epoch, progress), _ -> heartbeat(), _ -> heartbeat());
        });
    }

    String id() {
        return node.id();
    }

    boolean isRunning(AttemptId attempt) {
        return running.containsKey(attempt);
    }

    /** The attempts that it runs or has the output of. */
    List<AttemptId> holdings() {
        return Stream.concat(running.keySet().stream(), outputs.keySet().stream())
                .toList();
    }

    private void enlist() {
        var held = List.copyOf(outputs.keySet());
        process.send(
                new WorkProtocol.Enlist(node, id.incarnation(), slots, List.copyOf(running.keySet()), held),
                granted -> {
                    epoch = granted;
                    poll(0);
                },
                _ -> process.after(RETRY_MILLIS, this::enlist));
    }

    private void poll(long received) {
        process.send(
                new WorkProtocol.PollWork(id, epoch, received),
                work -> {
                    poll(work.sequence());
                    apply(work);
                },
                failure -> process.after(
                        RETRY_MILLIS, failure.code() == ErrorCode.STALE ? this::enlist : () -> poll(received)));
    }

    private void apply(WorkProtocol.Work work) {
        drop(work.kill()::contains);
        work.start().forEach(this::start);
        outputs.keySet()
                .removeIf(output -> work.released().contains(new WorkProtocol.StageId(output.job(), output.stage())));
        drop(attempt -> work.endedJobs().contains(attempt.job()));
    }

    private void drop(Predicate<AttemptId> test) {
        running.keySet().removeIf(test);
        outputs.keySet().removeIf(test);
    }

    private void start(WorkProtocol.Assignment assignment) {
        AttemptId attempt = assignment.attempt();
        cluster.started(attempt);
        running.put(attempt, () -> WorkProtocol.Progress.ofStarting(attempt));
        long now = cluster.timeline.nowMillis();
        runnerUpMillis = runnerUpMillis == 0 ? now + startupMillis : runnerUpMillis;
        process.after(
                Math.max(0, runnerUpMillis - now),
                () -> process.call(
                        new WorkProtocol.DescribeJob(attempt.job()),
                        brief -> {
                            SimAttempt run = new SimAttempt(cluster, this, assignment, brief);
                            if (running.replace(attempt, run::progress) != null) {
                                run.start();
                            }
                        },
                        failure -> report(
                                attempt,
                                null,
                                new TaskFailure(TaskFailure.Blame.NODE, failure.getMessage(), "", null),
                                false)));
    }

    void report(AttemptId attempt, @Nullable TaskResult result, @Nullable TaskFailure failure, boolean runnerDied) {
        if (isRunning(attempt)) {
            process.send(
                    new WorkProtocol.ReportAttempt(id, attempt, result, failure, runnerDied),
                    _ -> running.remove(attempt),
                    _ -> process.after(RETRY_MILLIS, () -> report(attempt, result, failure, runnerDied)));
        }
    }
}
