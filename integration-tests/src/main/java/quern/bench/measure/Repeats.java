package quern.bench.measure;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * How often to measure.
 *
 * @param limit once the runs of one thing have taken this long, no more are begun
 */
public record Repeats(int runs, Duration limit) {
    // Short runs are the noisiest, and JVMs are still speeding up over the first of them.
    private static final double SHORT_SECONDS = 6;
    private static final int SHORT_RUNS_FACTOR = 7;

    /** Does a run, counted from 1, and returns its seconds. */
    public interface Trial {
        double run(int number) throws IOException;
    }

    public Timing measure(Trial trial) throws IOException {
        List<Double> seconds = new ArrayList<>();
        double spent = 0;
        do {
            seconds.add(trial.run(seconds.size() + 1));
            spent += seconds.getLast();
        } while (spent < limit.toMillis() / 1e3
                && seconds.size() < (spent < SHORT_SECONDS ? runs * SHORT_RUNS_FACTOR : runs));
        return new Timing(seconds);
    }
}
