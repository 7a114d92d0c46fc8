package quern.engine.testing;

import quern.common.job.TaskFailure;
import quern.engine.task.TaskFailedException;

/** A job failed under test. The message names the record, as a cluster's would. */
public final class JobFailedException extends RuntimeException {
    private final transient TaskFailure failure;

    JobFailedException(TaskFailedException cause) {
        super(describe(cause.failure()), cause.getCause());
        this.failure = cause.failure();
    }

    public TaskFailure failure() {
        return failure;
    }

    private static String describe(TaskFailure failure) {
        TaskFailure.BadRecord record = failure.record();
        return failure.message()
                + (record == null
                        ? ""
                        : "\nIn " + record.file() + " at byte " + record.offset() + ": " + record.start())
                + (failure.detail().isEmpty() ? "" : "\n" + failure.detail());
    }
}
