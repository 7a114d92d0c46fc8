package quern.bench.workload;

import java.io.IOException;
import java.util.Set;
import quern.bench.input.Kind;
import quern.bench.measure.Summary;
import quern.bench.system.BenchJob;
import quern.common.io.DurableFiles;

/**
 * One job over one input, on Quern and on the peers.
 *
 * @param fasterSpark which of Spark's APIs is the faster at it
 * @param able the peers that have the job
 * @param target how many times as fast as Spark Quern should be
 */
record Contest(
        BenchJob job, Kind kind, long size, Summarizer summarizer, Peer fasterSpark, Set<Peer> able, double target) {
    interface Summarizer {
        Summary summarize(DurableFiles.Content output) throws IOException;
    }
}
