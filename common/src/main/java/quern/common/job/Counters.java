package quern.common.job;

/** The names of the counters that every job has. */
public final class Counters {
    public static final String INPUT_BYTES = "input.bytes";
    public static final String INPUT_RECORDS = "input.records";
    public static final String SHUFFLE_BYTES = "shuffle.bytes";
    public static final String SHUFFLE_RECORDS = "shuffle.records";

    /** What reduces received, from their own node too. Each reduce's share tells the master its partition's size. */
    public static final String FETCHED_BYTES = "fetched.bytes";

    public static final String SPILLS = "spills";
    public static final String OUTPUT_BYTES = "output.bytes";
    public static final String OUTPUT_RECORDS = "output.records";

    private Counters() {}
}
