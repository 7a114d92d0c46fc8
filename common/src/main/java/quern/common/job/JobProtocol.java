package quern.common.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.rpc.Done;
import quern.common.rpc.Request;
import quern.common.store.WriteProtocol;

/** What clients ask of the scheduler. */
public final class JobProtocol {
    private JobProtocol() {}

    /** {@code shipped} holds the program's jars and files, each named by its SHA-256. The reply is the job's id. */
    public record SubmitJob(JobSpec spec, WriteProtocol.@Nullable Written shipped) implements Request.Once<String> {}

    /** A long poll: answered when the job ends, or after {@code waitMillis} with how it stands then. */
    public record WatchJob(String job, long waitMillis) implements Request<JobStatus> {}

    /** Running jobs and those that ended lately, oldest first. */
    public record ListJobs() implements Request<List<JobStatus>> {}

    /** A page of a job's attempts, in the order in which they started. An empty page is the end. */
    public record ListAttempts(String job, int from) implements Request<List<AttemptInfo>> {}

    public record KillJob(String job) implements Request<Done> {}
}
