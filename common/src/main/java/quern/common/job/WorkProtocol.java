package quern.common.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Done;
import quern.common.rpc.Request;
import quern.common.store.LocatedFile;

/** What workers and their runners ask of the scheduler. Every request may be repeated, late or lost. */
public final class WorkProtocol {
    public static final int MAX_BROADCAST_BYTES = 16 << 20;

    private WorkProtocol() {}

    /** One process of a node. Its attempts and map outputs end with it. */
    public record WorkerId(String node, long incarnation) {}

    /**
     * Introduces a worker, at its start and whenever a request is refused as stale. The reply is the master's epoch.
     *
     * @param running attempts that are under way, or whose report has not been answered
     * @param outputs the shuffle output that it holds
     */
    public record Enlist(NodeRef node, long incarnation, int slots, List<AttemptId> running, List<AttemptId> outputs)
            implements Request<Long> {}

    /**
     * A long poll, answered the moment that there is something to do. A worker keeps one open at all times, so the
     * loss of its connection means that the worker is gone. The master counts its free slots.
     *
     * @param received the sequence of the last {@link Work} that it acted on, 0 after enlisting; a later one that was
     *     lost is sent again
     */
    public record PollWork(WorkerId worker, long epoch, long received) implements Request<Work> {}

    /**
     * What a worker is to do. A killed attempt frees its slot at once, is not reported, and leaves no output.
     *
     * @param released shuffle output that nothing can need any more
     * @param endedJobs jobs of which only the logs are to be kept
     */
    public record Work(
            long sequence,
            List<AttemptId> kill,
            List<Assignment> start,
            List<StageId> released,
            List<String> endedJobs) {}

    public record StageId(String job, int stage) {}

    /**
     * An attempt to run.
     *
     * @param ranges what a map reads, in order; empty for a reduce, which reads the partition with its task's number
     * @param alone whether it needs a runner to itself, since it was in one that died
     */
    public record Assignment(AttemptId attempt, List<InputRange> ranges, boolean alone) {}

    /** A sign of life, on its own timer. */
    public record WorkerHeartbeat(WorkerId worker, long epoch, List<Progress> attempts) implements Request<Done> {}

    /**
     * How far an attempt is, from 0 to 1.
     *
     * @param fetching holds for a reduce that still lacks map output
     * @param fetchedBytes how much a reduce has received, so that a large partition is not taken for a slow node
     * @param starting holds while it waits for its runner and files, which is no sign of a slow node
     */
    public record Progress(AttemptId attempt, double fraction, boolean fetching, long fetchedBytes, boolean starting) {
        public Progress(AttemptId attempt, double fraction, boolean fetching, long fetchedBytes) {
            this(attempt, fraction, fetching, fetchedBytes, false);
        }

        public static Progress ofStarting(AttemptId attempt) {
            return new Progress(attempt, 0, false, 0, true);
        }
    }

    /** Sent at once, and again until it is answered. Exactly one of result and failure is set. */
    public record ReportAttempt(
            WorkerId worker,
            AttemptId attempt,
            @Nullable TaskResult result,
            @Nullable TaskFailure failure,
            boolean runnerDied)
            implements Request<Done> {}

    /** Asked once for each job and node. */
    public record DescribeJob(String job) implements Request<JobBrief> {}

    /**
     * What every task of a job needs.
     *
     * @param tasks how many each stage has
     * @param partitions how many each stage's shuffle output has; 0 for another sink
     * @param shipped the program's jars and files; each one's path is its SHA-256
     */
    public record JobBrief(JobSpec spec, List<Integer> tasks, List<Integer> partitions, List<LocatedFile> shipped) {}

    /** All the chunks of one input as it was at submission, where they are now. */
    public record OpenInput(String job, int fileIndex) implements Request<LocatedFile> {}

    /** What each task of a finished stage broadcast, in task order. */
    public record ReadBroadcast(String job, int stage) implements Request<List<byte[]>> {}

    /**
     * A long poll for where a reduce's input lies. The cursor is empty at first, and then the last reply's. An output
     * may be announced again, and a later place for a task replaces an earlier one.
     */
    public record AwaitOutputs(AttemptId reducer, String cursor) implements Request<Outputs> {}

    public record Outputs(List<OutputLocation> locations, String cursor) {}

    public record OutputLocation(AttemptId attempt, NodeRef node) {}

    /**
     * A reduce has tried and failed to get these outputs from one node.
     *
     * @param gone whether they are known to be missing or corrupt, rather than out of reach
     */
    public record ReportFetchFailure(AttemptId reducer, List<AttemptId> outputs, boolean gone)
            implements Request<Done> {}
}
