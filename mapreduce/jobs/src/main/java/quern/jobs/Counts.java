package quern.jobs;

import quern.api.Args;
import quern.api.LongPairs;
import quern.api.Output;
import quern.api.Plan;
import quern.api.Totals;

/** The end that the counting jobs share. */
final class Counts {
    private Counts() {}

    /** Sums the counts, and writes all of them or the {@code --top} ones. */
    static <K> Plan write(LongPairs<K> counts, Args args) {
        Totals<K> totals = counts.fold(Long::sum);
        int top = args.count("top", 0);
        return (top == 0 ? totals : totals.top(top)).write(Output.text(args.output()));
    }
}
