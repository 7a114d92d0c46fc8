package quern.common.job;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.store.WriteProtocol;

/**
 * What a successful attempt hands to the master.
 *
 * @param digest of its shuffle output, or 0
 * @param outputBytes the size of its shuffle output or its files
 * @param broadcast empty unless its stage broadcasts
 * @param written its part of the job's output, if its stage writes that
 * @param skipped the bad records that it passed over
 */
public record TaskResult(
        Map<String, Long> counters,
        long digest,
        long outputBytes,
        byte[] broadcast,
        WriteProtocol.@Nullable Written written,
        List<TaskFailure.BadRecord> skipped) {}
