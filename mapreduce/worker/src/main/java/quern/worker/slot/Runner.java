package quern.worker.slot;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Done;
import quern.common.rpc.Request;
import quern.worker.disk.WorkDirectories;

/** Runs attempts of jobs that share a class path. No method blocks, and calls take effect in order. */
public interface Runner extends AutoCloseable {
    /** Comes before the job's first attempt. */
    void open(OpenJob job);

    /** Fails only if the runner has ended. */
    CompletableFuture<Outcome> run(RunAttempt attempt);

    /** Stops an attempt. Its outcome follows within seconds, whether or not its code gives way. */
    void stop(AttemptId attempt);

    CompletableFuture<List<WorkProtocol.Progress>> progress();

    void forget(String job);

    boolean isAlive();

    /** Ends the runner, with all that it has started. */
    @Override
    void close();

    /**
     * A job, with its shipped files on this node.
     *
     * @param files by the name that each has in a task's directory
     */
    record OpenJob(WorkProtocol.JobBrief brief, String id, List<Path> jars, Map<String, Path> files)
            implements Request<Done> {}

    /** An attempt, and its places on the node's disks. Without a log, it prints to the node's standard error. */
    record RunAttempt(
            WorkProtocol.Assignment assignment,
            WorkDirectories.AttemptPaths paths,
            @Nullable Path log) implements Request<Outcome> {
        public AttemptId id() {
            return assignment.attempt();
        }
    }
}
