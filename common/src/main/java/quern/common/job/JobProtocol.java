package quern.common.job;

import java.util.List;
import java.util.Map;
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

    /** Some of the jobs: first those under way, then those that ended, each with the latest first. */
    public record PageJobs(int from, int count) implements Request<JobPage> {
        public static final int MAX_COUNT = 1000;
    }

    public record JobPage(List<JobSummary> jobs, int total) {}

    /** What has become of a job's attempts since the last reply, whose cursor this is. It is empty at first. */
    public record FollowAttempts(String job, String cursor) implements Request<AttemptNews> {}

    /**
     * Failures are given by their messages alone; {@link GetAttempt} has the rest.
     *
     * @param fromStart whether this replaces all earlier replies, as it does after a change of master
     * @param running all that run now, unless there are {@code more} ended ones to ask for first
     */
    public record AttemptNews(
            boolean fromStart, List<AttemptInfo> ended, List<AttemptInfo> running, boolean more, String cursor) {}

    public record GetAttempt(String job, long serial) implements Request<AttemptInfo> {}

    /** The slots of each node that runs tasks, by its id. */
    public record CountSlots() implements Request<Map<String, Slots>> {}

    public record Slots(int total, int busy) {}

    public record KillJob(String job) implements Request<Done> {}
}
