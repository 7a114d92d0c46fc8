package quern.jobs;

import java.util.Iterator;
import quern.api.Args;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.api.Input;
import quern.api.Job;
import quern.api.LongEmitter;
import quern.api.Numbers;
import quern.api.Output;
import quern.api.PairEmitter;
import quern.api.Plan;
import quern.api.Row;
import quern.api.Total;

/** From lines of {@code url<TAB>text}, lists each host's most frequent words, by count descending and then by word. */
public final class TermVector implements Job {
    private final BytesBuilder host = new BytesBuilder();
    private final BytesBuilder bytes = new BytesBuilder();
    private final Row row = new Row();

    @Override
    public Plan plan(Args args) {
        int top = args.count("top", 10);
        return Plan.read(Input.lines(args.inputs()))
                .mapToLong(Codec.BYTES, this::countWords)
                .fold(Long::sum)
                .mapToPairs(Codec.BYTES, Codec.BYTES, this::byHost)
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

    private void countWords(Bytes line, LongEmitter<Bytes> out) {
        int tab = line.indexOf('\t');
        if (tab >= 0) {
            Bytes prefix = hostOf(line.slice(0, tab)).appendByte('\t').view();
            line.slice(tab + 1)
                    .forEachWord(word ->
                            out.emit(bytes.clear().append(prefix).append(word).view(), 1));
        } else if (!line.isEmpty()) {
            out.context().counter("termvector.lines-without-tab").increment();
        }
    }

    /** A term is its negated count, in a fixed width, and then its word: the order in which terms are wanted. */
    private void byHost(Total<Bytes> total, PairEmitter<Bytes, Bytes> out) {
        Bytes name = total.key().until('\t', 0);
        Numbers.encodeDouble((double) -total.count(), bytes.clear());
        out.emit(name, bytes.append(total.key().slice(name.length() + 1)).view());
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
