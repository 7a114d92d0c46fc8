package quern.bench.measure;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import quern.harness.Running;

/** The seconds that each run of one thing took, in the order of the runs. */
public record Timing(List<Double> seconds) {
    /** What is timed. */
    public interface Work {
        void run() throws IOException;
    }

    /** Times work, with none of the page cache still to be written back from what came before. */
    public static double secondsOf(Work work) throws IOException {
        Running.start(List.of("sync")).finish().ok();
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }

    public static Timing once(Work work) throws IOException {
        return new Timing(List.of(secondsOf(work)));
    }

    public int runs() {
        return seconds.size();
    }

    public double median() {
        List<Double> sorted = seconds.stream().sorted().toList();
        return (sorted.get((runs() - 1) / 2) + sorted.get(runs() / 2)) / 2;
    }

    public double fastest() {
        return Collections.min(seconds);
    }

    public double slowest() {
        return Collections.max(seconds);
    }
}
