package quern.jobs;

import java.util.Iterator;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.api.Emitter;
import quern.api.Numbers;
import quern.api.Pair;
import quern.api.PairEmitter;
import quern.api.Pairs;
import quern.api.Records;

/** Gives each page a short id, so that an iteration over the links moves five bytes where it would move a URL. */
final class LinkGraph {
    static final int ID_BYTES = 5;

    /** A page's own id comes before the ids of its targets, as it sorts first. */
    private static final byte OWN = 0;

    private static final byte TARGET = 1;
    private static final int BLOCK_BYTES = 64 << 10;

    /**
     * By each page's id, its distinct targets in one or more blocks: a count of links, and then ids. The first block's
     * count is that of all the page's links, so that no page needs to be held in memory to learn it.
     */
    final Pairs<Bytes, Bytes> links;

    /** By each page's id, its name. */
    final Pairs<Bytes, Bytes> names;

    private final BytesBuilder lastSource = new BytesBuilder();
    private final BytesBuilder key = new BytesBuilder();
    private final BytesBuilder value = new BytesBuilder();
    private final BytesBuilder targets = new BytesBuilder();
    private long numbered;

    /** From lines of {@code source<TAB>target}. */
    LinkGraph(Records<Bytes> lines) {
        Pairs<Bytes, Bytes> idsByName = pairs(lines.mapToPairs(Codec.BYTES, Codec.BYTES, this::byTarget)
                        .reduce(this::number))
                .distinctValues();
        links = pairs(idsByName.reduce(this::toBlocks)).sortValues();
        names = pairs(idsByName.reduce(
                (name, ids, out) -> out.emit(new Pair<>(ids.iterator().next().slice(1), name))));
    }

    /** How many links the page has, if this is its first block. */
    static long degree(Bytes block) {
        return (long) -Numbers.decodeDouble(block.slice(0, Double.BYTES));
    }

    static Bytes targets(Bytes block) {
        return block.slice(Double.BYTES);
    }

    private static Pairs<Bytes, Bytes> pairs(Records<Pair<Bytes, Bytes>> records) {
        return records.mapToPairs(Codec.BYTES, Codec.BYTES, (pair, out) -> out.emit(pair.key(), pair.value()));
    }

    /** A source is a key too, so that it gets an id even if nothing links to it. */
    private void byTarget(Bytes line, PairEmitter<Bytes, Bytes> out) {
        int tab = line.indexOf('\t');
        if (tab > 0 && tab + 1 < line.length()) {
            Bytes source = line.slice(0, tab);
            out.emit(line.slice(tab + 1), source);
            if (!source.equals(lastSource.view())) {
                out.emit(lastSource.clear().append(source).view(), Bytes.EMPTY);
            }
        } else if (!line.isEmpty()) {
            out.context().counter("pagerank.lines-without-link").increment();
        }
    }

    /** Tells the page its id, and tells it to each page that links there. */
    private void number(Bytes page, Iterable<Bytes> sources, Emitter<Pair<Bytes, Bytes>> out) {
        long id = numbered++ * out.context().tasks() + out.context().task();
        out.emit(new Pair<>(page, tagged(OWN, id)));
        Bytes target = tagged(TARGET, id);
        for (Bytes source : sources) {
            if (!source.isEmpty()) {
                out.emit(new Pair<>(source, target));
            }
        }
    }

    private Bytes tagged(byte tag, long id) {
        value.clear().appendByte(tag);
        for (int i = 0; i < ID_BYTES; i++) {
            value.appendByte((int) (id >> (Byte.SIZE * i)));
        }
        return value.view();
    }

    /** Each block has the count so far, negated: the last one made is the first one read. */
    private void toBlocks(Bytes page, Iterable<Bytes> tagged, Emitter<Pair<Bytes, Bytes>> out) {
        Iterator<Bytes> ids = tagged.iterator();
        Bytes id = key.clear().append(ids.next().slice(1)).view();
        long count = 0;
        do {
            for (targets.clear(); ids.hasNext() && targets.length() < BLOCK_BYTES; count++) {
                targets.append(ids.next().slice(1));
            }
            Numbers.encodeDouble((double) -count, value.clear());
            out.emit(new Pair<>(id, value.append(targets.view()).view()));
        } while (ids.hasNext());
    }
}
