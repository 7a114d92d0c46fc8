package quern.common.job;

import org.jspecify.annotations.Nullable;

/**
 * One attempt as users see it. A reduce reads from everywhere, so its locality is remote.
 *
 * @param work what it has got through; a stored attempt may lack it
 */
public record AttemptInfo(
        AttemptId id,
        Kind kind,
        String node,
        Locality locality,
        boolean backup,
        RunState state,
        long startMillis,
        long millis,
        @Nullable TaskFailure failure,
        @Nullable Work work) {

    /**
     * What explains an attempt's duration.
     *
     * @param inputBytes the size of its split, or as much of its partition as it has fetched
     * @param waitedMillis how long it held its slot before it had a runner and all its input existed
     */
    public record Work(long inputBytes, long spills, long waitedMillis) {}

    public enum Kind {
        MAP,
        REDUCE
    }
}
