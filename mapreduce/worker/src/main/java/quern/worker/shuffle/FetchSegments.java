package quern.worker.shuffle;

import java.util.List;
import quern.common.job.AttemptId;
import quern.common.rpc.Request;

/**
 * Asks a node for one partition of some of its map outputs. It answers as many of the slices, in order, as fit in one
 * payload, and at least one. For each, the reply has the size of the whole segment, or {@link #MISSING}.
 */
record FetchSegments(int partition, List<Slice> slices) implements Request<List<Long>> {
    static final int SLICE_BYTES = 1 << 20;
    static final long MISSING = -1;

    /** {@link #SLICE_BYTES} of a segment from this offset, or fewer at its end. */
    record Slice(AttemptId output, long offset) {
        int length(long segmentBytes) {
            return Math.clamp(segmentBytes - offset, 0, SLICE_BYTES);
        }
    }
}
