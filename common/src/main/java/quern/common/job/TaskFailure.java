package quern.common.job;

import org.jspecify.annotations.Nullable;

/**
 * Why an attempt failed.
 *
 * @param detail the user's stack trace, or the end of a script's standard error; perhaps empty
 * @param record the record at hand, if there was one
 */
public record TaskFailure(
        Blame blame,
        String message,
        String detail,
        @Nullable BadRecord record) {
    public enum Blame {
        /** The job's code. Charged to the task. */
        CODE,
        /** The job's code made no progress. That is slow to find out, so it costs the task half of its attempts. */
        HANG,
        /** Input that no attempt could read, such as an over-long line. Fails the job at once. */
        INPUT,
        /** The node's disk, the store or the network. Charged to the task and to the node. */
        NODE,
        /** Something that is not this task's doing, such as a lost map output or a shared runner's death. Free. */
        NOBODY
    }

    /** Where a record starts, and its first characters. */
    public record BadRecord(String file, long offset, String start) {}
}
