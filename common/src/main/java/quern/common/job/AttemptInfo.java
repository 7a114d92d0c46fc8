package quern.common.job;

import org.jspecify.annotations.Nullable;

/** One attempt as users see it. A reduce reads from everywhere, so its locality is remote. */
public record AttemptInfo(
        AttemptId id,
        Kind kind,
        String node,
        Locality locality,
        boolean backup,
        RunState state,
        long startMillis,
        long millis,
        @Nullable TaskFailure failure) {

    public enum Kind {
        MAP,
        REDUCE
    }
}
