package quern.engine.task;

import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.common.job.TaskFailure;

/** An attempt failed. */
public final class TaskFailedException extends Exception {
    private final transient TaskFailure failure;
    private final transient @Nullable AttemptId corruptSource;

    TaskFailedException(TaskFailure failure, @Nullable AttemptId corruptSource, Throwable cause) {
        super(failure.message(), cause);
        this.failure = failure;
        this.corruptSource = corruptSource;
    }

    public TaskFailure failure() {
        return failure;
    }

    /** The map output that failed its checksum, if that is what happened. */
    public @Nullable AttemptId corruptSource() {
        return corruptSource;
    }
}
