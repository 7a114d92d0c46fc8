package quern.jobs;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import quern.api.Args;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.api.Emitter;
import quern.api.Input;
import quern.api.Job;
import quern.api.Leaders;
import quern.api.Numbers;
import quern.api.Output;
import quern.api.Pair;
import quern.api.PairEmitter;
import quern.api.Plan;
import quern.api.Reducer;
import quern.api.Row;
import quern.api.Tally;

/** From lines of {@code url<TAB>text}, lists each host's most frequent words, by count descending and then by word. */
public final class TermVector implements Job {
    private final BytesBuilder host = new BytesBuilder();
    private final Row row = new Row();

    @Override
    public Plan plan(Args args) {
        int top = args.count("top", 10);
        return Plan.read(Input.lines(args.inputs()))
                .mapToPairs(Codec.BYTES, Codec.BYTES, this::textByHost)
                .reduce(new LeadingTerms(top))
                .mapToPairs(Codec.BYTES, Codec.BYTES, (term, out) -> out.emit(term.key(), term.value()))
                .sortValues()
                .<Row>reduce((name, terms, out) -> {
                    Iterator<Bytes> ranked = terms.iterator();
                    for (int i = 0; i < top && ranked.hasNext(); i++) {
                        Bytes term = ranked.next();
                        long count = (long) -Numbers.decodeDouble(term.slice(0, Double.BYTES));
                        out.emit(row.clear()
                                .add("host", name)
                                .add("word", term.slice(Double.BYTES))
                                .add("count", count));
                    }
                })
                .write(Output.text(args.output()));
    }

    private void textByHost(Bytes line, PairEmitter<Bytes, Bytes> out) {
        int tab = line.indexOf('\t');
        if (tab >= 0) {
            out.emit(hostOf(line.slice(0, tab)).view(), line.slice(tab + 1));
        } else if (!line.isEmpty()) {
            out.context().counter("termvector.lines-without-tab").increment();
        }
    }

    /**
     * Counts a host's words, and passes on those that may be among its most frequent. A term is its negated count, in a
     * fixed width, and then its word: the order in which terms are wanted.
     */
    private static final class LeadingTerms implements Reducer<Bytes, Bytes, Pair<Bytes, Bytes>> {
        private final int top;
        private final BytesBuilder term = new BytesBuilder();
        private @Nullable Tally words;

        LeadingTerms(int top) {
            this.top = top;
        }

        @Override
        public void setUp(Emitter<Pair<Bytes, Bytes>> out) {
            words = out.context().tally(Long::sum);
        }

        @Override
        public void reduce(Bytes host, Iterable<Bytes> texts, Emitter<Pair<Bytes, Bytes>> out) {
            Tally tally = requireNonNull(words);
            for (Bytes text : texts) {
                text.forEachWord(word -> tally.add(word, 1));
            }
            Leaders leaders = new Leaders(top);
            tally.drain((word, count) -> {
                if (leaders.admit(count)) {
                    Numbers.encodeDouble((double) -count, term.clear());
                    out.emit(new Pair<>(host, term.append(word).view()));
                }
            });
        }
    }

    /** In lower case, without user or port. The scheme may be missing. */
    private BytesBuilder hostOf(Bytes url) {
        int slash = url.indexOf('/');
        boolean hasScheme =
                slash >= 0 && url.indexOf('/', slash + 1) == slash + 1 && (slash == 0 || url.byteAt(slash - 1) == ':');
        boolean inPort = false;
        boolean inBrackets = false;
        host.clear();
        for (int at = hasScheme ? slash + 2 : 0; at < url.length() && "/?#".indexOf(url.byteAt(at)) < 0; at++) {
            byte next = url.byteAt(at);
            inBrackets = next == '[' || (inBrackets && next != ']');
            inPort = next != '@' && (inPort || (next == ':' && !inBrackets));
            if (next == '@') {
                host.clear();
            } else if (!inPort) {
                host.appendByte(next >= 'A' && next <= 'Z' ? next - 'A' + 'a' : next);
            }
        }
        return host;
    }
}
