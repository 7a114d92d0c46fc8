package example;

import java.util.StringTokenizer;
import quern.api.Args;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.LongEmitter;
import quern.api.Output;
import quern.api.Plan;

/** Counts each word, and writes lines of {@code word<TAB>count}. */
public final class WordCount implements Job {
    @Override
    public Plan plan(Args args) {
        return Plan.read(Input.strings(args.inputs()))
                .mapToLong(Codec.STRING, WordCount::emitWords)
                .fold(Long::sum)
                .write(Output.text(args.output()));
    }

    private static void emitWords(String line, LongEmitter<String> out) {
        StringTokenizer words = new StringTokenizer(line);
        while (words.hasMoreTokens()) {
            out.emit(words.nextToken(), 1);
        }
    }
}
