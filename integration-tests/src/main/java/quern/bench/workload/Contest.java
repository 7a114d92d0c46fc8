package quern.bench.workload;

import java.io.IOException;
import java.util.Set;
import quern.bench.input.Data;
import quern.bench.measure.Summary;
import quern.bench.system.BenchJob;
import quern.common.io.DurableFiles;

/**
 * One job over one input, on Quern and on the peers.
 *
 * @param firstSpark the API of Spark's that is likelier to be the faster, and so is tried first
 * @param able the peers that have the job
 * @param target how many times as fast as Spark Quern should be
 */
record Contest(
        BenchJob job, Data data, long size, Summarizer summarizer, Peer firstSpark, Set<Peer> able, double target) {
    interface Summarizer {
        Summary summarize(DurableFiles.Content output) throws IOException;
    }
}
