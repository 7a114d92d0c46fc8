package quern.master.scheduler;

import java.util.HashMap;
import java.util.Map;

/** Remembers which nodes went wrong several times in a row, and has them avoided for a while. */
final class Strikes {
    private static final int LIMIT = 3;
    private static final long AVOID_MILLIS = 30_000;

    private record Tally(int strikes, long lastMillis) {}

    private final Map<String, Tally> tallies = new HashMap<>();

    void add(Worker worker, long nowMillis) {
        tallies.merge(worker.id(), new Tally(1, nowMillis), (old, _) -> new Tally(old.strikes + 1, nowMillis));
    }

    void avoidAtOnce(Worker worker, long nowMillis) {
        tallies.put(worker.id(), new Tally(LIMIT, nowMillis));
    }

    /** A success ends a run of failures, but not an avoidance that has begun. */
    void succeeded(Worker worker, long nowMillis) {
        if (!avoids(worker, nowMillis)) {
            tallies.remove(worker.id());
        }
    }

    boolean avoids(Worker worker, long nowMillis) {
        Tally tally = tallies.get(worker.id());
        return tally != null && tally.strikes >= LIMIT && nowMillis - tally.lastMillis < AVOID_MILLIS;
    }
}
