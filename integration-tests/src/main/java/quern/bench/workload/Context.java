package quern.bench.workload;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Set;
import quern.bench.input.Data;
import quern.bench.input.Inputs;
import quern.bench.measure.Repeats;
import quern.bench.measure.Report;
import quern.bench.measure.Timing;
import quern.bench.system.Systems;
import quern.bench.system.Workspace;

/**
 * What every workload is given.
 *
 * @param size of the main inputs, in bytes; others are in proportion
 */
public record Context(
        Workspace workspace,
        Inputs inputs,
        long size,
        Set<Peer> peers,
        Repeats repeats,
        Systems systems,
        Report report) {
    /** The size that the targets are set for. */
    private static final long FULL_SIZE = 1L << 30;

    private static final long WARM_UP_BYTES = 128 << 20;

    /** A count that applies at the full size, for this one. */
    int scale(int count) {
        return Math.max(1, (int) ((double) count * size / FULL_SIZE));
    }

    /** In whole MiB a second. */
    static long rate(long bytes, double seconds) {
        return Math.round(bytes / seconds / (1 << 20));
    }

    Context unlessOutrunBy(Timing rival) {
        return new Context(workspace, inputs, size, peers, repeats.unlessOutrunBy(rival), systems, report);
    }

    /** The start of an input, for the job that warms a system up. */
    Path warmUpFor(Data data, long inputSize) throws IOException {
        return inputs.file(data, Math.min(inputSize, WARM_UP_BYTES));
    }
}
