package quern.jobs;

import quern.api.Args;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Job;
import quern.api.LongPairs;
import quern.api.Plan;

/** Counts each value in one column of a table. A missing value counts as an empty one. */
public final class Count implements Job {
    @Override
    public Plan plan(Args args) {
        LongPairs<Bytes> values = Tables.of(args.inputs(), args.param("column"), args)
                .rows()
                .mapToLong(Codec.BYTES, (row, out) -> {
                    Bytes value = row.text(0);
                    // These are easy to overlook in the output, so the job's summary tells of them.
                    if (value.isEmpty()) {
                        out.context().counter("count.empty-values").increment();
                    } else if (value.byteAt(0) == ' ' || value.byteAt(value.length() - 1) == ' ') {
                        out.context().counter("count.values-with-outer-spaces").increment();
                    }
                    out.emit(value, 1);
                });
        return Counts.write(values, args);
    }
}
