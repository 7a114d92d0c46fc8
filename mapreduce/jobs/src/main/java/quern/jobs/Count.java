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
                .mapToLong(Codec.BYTES, (row, out) -> out.emit(row.text(0), 1));
        return Counts.write(values, args);
    }
}
