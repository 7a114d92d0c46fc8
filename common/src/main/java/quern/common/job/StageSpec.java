package quern.common.job;

import java.util.List;

/**
 * One stage of a job's graph. It reads either files, as maps, or earlier stages' shuffle output, as reduces: one task
 * for each partition. Several stages may read the same shuffle output.
 *
 * @param paths the files, directories and globs that its maps read
 * @param shuffles the stages whose partitions its reduces read; they all have the same number
 * @param broadcasts the stages that must finish first, since every task reads what they broadcast
 * @param partitions how many a shuffle sink has; 0 for the job's number of reducers
 */
public record StageSpec(
        String name,
        List<String> paths,
        Splitting splitting,
        List<Integer> shuffles,
        List<Integer> broadcasts,
        Sink sink,
        int partitions) {

    /** Files that are decoded as one stream, and so never cut, by their names' endings in lower case. */
    public static final List<String> UNSPLITTABLE_SUFFIXES = List.of(".gz", ".zst", ".bz2", ".deflate");

    /** How files are cut into tasks. Two stages with the same paths and splitting get the same splits. */
    public enum Splitting {
        /** Consecutive ranges, so that task order is input order. */
        ORDERED,
        /** The maps combine what they emit, so fewer and larger tasks shuffle less. Any chunks may share a task. */
        COMBINED,
        /** Files are never cut; small ones may share a task. */
        WHOLE_FILES,
        /** One task, of short ranges spread evenly over the input. */
        SAMPLED
    }

    public enum Sink {
        SHUFFLE,
        /** Each task gives the master a few bytes, at most {@link WorkProtocol#MAX_BROADCAST_BYTES} in all. */
        BROADCAST,
        FILES
    }
}
