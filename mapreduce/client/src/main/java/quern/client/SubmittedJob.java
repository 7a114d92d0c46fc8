package quern.client;

import java.util.function.Consumer;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobClient;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;

/** A job that the master knows. */
public final class SubmittedJob {
    private final JobClient jobs;
    private final String id;

    SubmittedJob(JobClient jobs, String id) {
        this.jobs = jobs;
        this.id = id;
    }

    /** What {@code quern job} and {@code quern logs} know it by. */
    public String id() {
        return id;
    }

    /** How it stands now, with its counters so far. */
    public JobStatus status() {
        return jobs.status(id);
    }

    /**
     * Waits until its output is published. An interrupt ends the wait, and leaves the job running.
     *
     * @return how it ended, with its counters
     * @throws QuernException if it fails or is killed; {@link #status} then has the details
     */
    public JobStatus await() {
        return await(_ -> {});
    }

    /** Like {@link #await()}, and tells {@code progress} how the job stands a few times a second. */
    public JobStatus await(Consumer<JobStatus> progress) {
        JobStatus status = jobs.await(id, progress);
        if (status.state() == RunState.SUCCEEDED) {
            return status;
        }
        JobStatus.Failure failure = status.failure();
        if (failure == null) {
            throw new QuernException(ErrorCode.CANCELLED, "Job " + id + " was killed.");
        }
        TaskFailure.BadRecord record = failure.cause().record();
        String place = record == null ? "" : "\nIt was reading " + record.file() + " at byte " + record.offset() + ".";
        throw new QuernException(
                ErrorCode.USER_CODE, "Job " + id + " failed. " + failure.cause().message() + place);
    }

    public void kill() {
        jobs.kill(id);
    }
}
