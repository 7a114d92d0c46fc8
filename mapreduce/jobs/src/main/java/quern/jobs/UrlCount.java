package quern.jobs;

import quern.api.Args;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.LongPairs;
import quern.api.Plan;

/** Counts the requests for each URL in access logs of the common or combined format. */
public final class UrlCount implements Job {
    private static final int URL_FIELD = 6;

    @Override
    public Plan plan(Args args) {
        LongPairs<Bytes> urls = Plan.read(Input.lines(args.inputs())).mapToLong(Codec.BYTES, (line, out) -> {
            int start = line.fieldStart(' ', URL_FIELD);
            if (start >= 0) {
                out.emit(line.until(' ', start), 1);
            } else {
                out.context().counter("urlcount.short-lines").increment();
            }
        });
        return Counts.write(urls, args);
    }
}
