package quern.jobs;

import quern.api.Args;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.LongPairs;
import quern.api.Plan;

/** Counts each word. Words are split on ASCII white space, and keep their case. */
public final class WordCount implements Job {
    @Override
    public Plan plan(Args args) {
        LongPairs<Bytes> words = Plan.read(Input.lines(args.inputs()))
                .mapToLong(Codec.BYTES, (line, out) -> line.forEachWord(word -> out.emit(word, 1)));
        return Counts.write(words, args);
    }
}
