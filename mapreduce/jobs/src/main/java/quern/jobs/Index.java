package quern.jobs;

import quern.api.Args;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.LongEmitter;
import quern.api.LongMapper;
import quern.api.Output;
import quern.api.Plan;
import quern.api.Row;

/** Lists, for each word, the files that hold it. */
public final class Index implements Job {
    @Override
    public Plan plan(Args args) {
        Row row = new Row();
        // Folding "word path" drops a word's repeats in the map's hash table, long before they would be sorted.
        return Plan.read(Input.lines(args.inputs()))
                .mapToLong(Codec.BYTES, new Occurrences())
                .fold(Long::max)
                .mapToPairs(Codec.BYTES, Codec.BYTES, (occurrence, out) -> {
                    Bytes word = occurrence.key().until(' ', 0);
                    out.emit(word, occurrence.key().slice(word.length() + 1));
                })
                .sortValues()
                .reduce((word, paths, out) ->
                        out.emit(row.clear().add("word", word).addAll("paths", paths, '\t')))
                .write(Output.text(args.output()));
    }

    private static final class Occurrences implements LongMapper<Bytes, Bytes> {
        private final BytesBuilder key = new BytesBuilder();
        private String path = "";
        private Bytes suffix = Bytes.EMPTY;

        @Override
        public void map(Bytes line, LongEmitter<Bytes> out) {
            if (!out.context().inputPath().equals(path)) {
                path = out.context().inputPath();
                suffix = Bytes.of(" " + path);
            }
            line.forEachWord(
                    word -> out.emit(key.clear().append(word).append(suffix).view(), 1));
        }
    }
}
