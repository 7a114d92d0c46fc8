package quern.jobs;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import quern.api.Args;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.PairEmitter;
import quern.api.PairMapper;
import quern.api.Plan;
import quern.api.Row;
import quern.api.Tally;

/** Lists, for each word, the files that hold it. */
public final class Index implements Job {
    @Override
    public Plan plan(Args args) {
        Row row = new Row();
        return Plan.read(Input.lines(args.inputs()))
                .mapToPairs(Codec.BYTES, Codec.BYTES, new WordsOfEachFile())
                .distinctValues()
                .reduce((word, paths, out) ->
                        out.emit(row.clear().add("word", word).addAll("paths", paths, '\t')))
                .write(Output.text(args.output()));
    }

    /** A tally drops a word's repeats within a file, long before they would be sorted. */
    private static final class WordsOfEachFile implements PairMapper<Bytes, Bytes, Bytes> {
        private @Nullable Tally words;
        private String path = "";

        @Override
        public void setUp(PairEmitter<Bytes, Bytes> out) {
            words = out.context().tally(Long::sum);
        }

        @Override
        public void map(Bytes line, PairEmitter<Bytes, Bytes> out) {
            if (!out.context().inputPath().equals(path)) {
                close(out);
                path = out.context().inputPath();
            }
            Tally tally = requireNonNull(words);
            line.forEachWord(word -> tally.add(word, 1));
        }

        @Override
        public void close(PairEmitter<Bytes, Bytes> out) {
            Bytes file = Bytes.of(path);
            requireNonNull(words).drain((word, count) -> out.emit(word, file));
        }
    }
}
