package quern.master.scheduler;

import java.util.LinkedHashMap;
import java.util.List;
import quern.common.job.Program;

/** Guesses for which programs a worker has a runner going. Starting one is slow, and is no sign of a slow node. */
final class Warmth {
    /** The longest that a healthy but busy node is expected to take to start a runner. */
    static final long START_MILLIS = 10_000;

    private static final int PROGRAMS = 3;

    /** By class path, least recently used first. */
    private final LinkedHashMap<List<Program.Shipped>, Long> warmFromMillis = new LinkedHashMap<>();

    /** Notes that an attempt of the program starts, and tells whether it starts cold. */
    boolean use(Program program, long nowMillis) {
        long warmFrom = warmFromMillis.getOrDefault(program.jars(), nowMillis + START_MILLIS);
        remember(program, warmFrom);
        return nowMillis < warmFrom;
    }

    void succeeded(Program program, long nowMillis) {
        remember(program, nowMillis);
    }

    void runnerDied(Program program) {
        warmFromMillis.remove(program.jars());
    }

    private void remember(Program program, long millis) {
        warmFromMillis.putLast(program.jars(), millis);
        if (warmFromMillis.size() > PROGRAMS) {
            warmFromMillis.pollFirstEntry();
        }
    }
}
