package quern.master.scheduler;

import java.util.List;
import java.util.Map;
import quern.common.job.AttemptId;
import quern.common.job.Locality;
import quern.common.job.TaskFailure;

/**
 * The result that counts for a task. It outlives the loss of the task's shuffle output, so that a rerun can be compared
 * with what reduces may already have read. This is a stored format.
 *
 * @param inputBytes the size of its split, or of its partition
 */
record Commit(
        AttemptId attempt,
        Locality locality,
        Map<String, Long> counters,
        long digest,
        long inputBytes,
        long outputBytes,
        byte[] broadcast,
        List<TaskFailure.BadRecord> skipped) {}
