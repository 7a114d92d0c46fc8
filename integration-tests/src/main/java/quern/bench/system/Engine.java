package quern.bench.system;

import java.io.IOException;

/** Something that runs the benchmark's jobs. */
public interface Engine {
    Storage storage();

    /** Returns when the output is complete. */
    void run(BenchJob job, String input, String output) throws IOException;

    /** Whether one job leaves it faster for the next. */
    default boolean warmsUp() {
        return true;
    }
}
