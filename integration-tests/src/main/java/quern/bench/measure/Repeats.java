package quern.bench.measure;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How often to measure.
 *
 * @param limit once the runs of one thing have taken this long, no more are begun
 * @param hopelessSeconds nor are they if no run has been faster than this
 */
public record Repeats(int runs, Duration limit, double hopelessSeconds) {
    // Short runs are the noisiest, and JVMs are still speeding up over the first of them.
    private static final double SHORT_SECONDS = 6;
    private static final int SHORT_RUNS_FACTOR = 7;

    private static final double HOPELESS_FACTOR = 1.25;

    public Repeats(int runs, Duration limit) {
        this(runs, limit, Double.POSITIVE_INFINITY);
    }

    /** For something that matters only if it is faster than the rival. */
    public Repeats unlessOutrunBy(Timing rival) {
        return new Repeats(runs, limit, HOPELESS_FACTOR * rival.slowest());
    }

    /** Does a run, counted from 1, and returns its seconds. */
    public interface Trial {
        double run(int number) throws IOException;
    }

    public Timing measure(Trial trial) throws IOException {
        List<Double> seconds = new ArrayList<>();
        do {
            seconds.add(trial.run(seconds.size() + 1));
        } while (wantsMore(seconds));
        return new Timing(seconds);
    }

    private boolean wantsMore(List<Double> seconds) {
        double spent = seconds.stream().mapToDouble(Double::doubleValue).sum();
        if (spent >= limit.toMillis() / 1e3) {
            return false;
        }
        if (spent < SHORT_SECONDS) {
            return seconds.size() < runs * SHORT_RUNS_FACTOR;
        }
        return seconds.size() < runs && Collections.min(seconds) < hopelessSeconds;
    }
}
