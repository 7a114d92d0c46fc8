package quern.bench.workload;

import java.io.IOException;

/** Measures something, checks its output, and adds rows to the report. */
public interface Workload {
    void run(Context context) throws IOException;
}
