package quern.engine.failure;

import org.jspecify.annotations.Nullable;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.TaskFailure;
import quern.common.job.TaskFailure.Blame;

/**
 * Ends an attempt for a reason other than the record at hand. It is an {@code Error} because it travels through the
 * job's own code, whose catch blocks must not swallow it, and because it must never be skipped as a bad record.
 */
public final class TaskAbort extends Error {
    private final transient TaskFailure failure;
    private final transient @Nullable AttemptId corruptSource;

    private TaskAbort(TaskFailure failure, @Nullable AttemptId corruptSource, @Nullable Throwable cause) {
        super(failure.message(), cause);
        this.failure = failure;
        this.corruptSource = corruptSource;
    }

    public static TaskAbort of(TaskFailure failure) {
        return new TaskAbort(failure, null, null);
    }

    /** The disk, the store or the network failed, or the attempt was killed. */
    public static TaskAbort environment(Exception cause) {
        QuernException known = QuernException.from(cause);
        Blame blame = switch (known.code()) {
            case CANCELLED -> Blame.NOBODY;
            case INVALID -> Blame.INPUT;
            default -> Blame.NODE;
        };
        return new TaskAbort(new TaskFailure(blame, known.getMessage(), "", null), null, cause);
    }

    /** The job's code failed on something that many records went into. */
    public static TaskAbort code(Exception cause) {
        return new TaskAbort(Failures.of(cause, null), null, cause);
    }

    public static TaskAbort input(String message, TaskFailure.@Nullable BadRecord record) {
        return of(new TaskFailure(Blame.INPUT, message, "", record));
    }

    /** Shuffle data failed its checksum: another attempt's output, or else this one's own spill. */
    public static TaskAbort corrupt(@Nullable AttemptId source) {
        String message = (source == null ? "A spill file" : "The output of " + source) + " failed its checksum.";
        return new TaskAbort(
                new TaskFailure(source == null ? Blame.NODE : Blame.NOBODY, message, "", null), source, null);
    }

    public TaskFailure failure() {
        return failure;
    }

    public @Nullable AttemptId corruptSource() {
        return corruptSource;
    }
}
