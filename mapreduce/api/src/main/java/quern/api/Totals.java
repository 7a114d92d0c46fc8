package quern.api;

import java.util.Iterator;

/**
 * The result of a fold.
 *
 * @param <K> the keys
 */
public final class Totals<K> extends Records<Total<K>> {
    private final Codec<K> keys;

    Totals(Graph.Node<Total<K>> node, Codec<K> keys) {
        super(node);
        this.keys = keys;
    }

    /** The {@code n} largest, by count descending and then by key, in one part. */
    public Records<Total<K>> top(int n) {
        Leaders leaders = new Leaders(n);
        long[] written = {0};
        return mapToPairs(Codec.LONG.reversed(), keys, (total, out) -> {
                    if (leaders.admit(total.count())) {
                        out.emit(total.count(), total.key());
                    }
                })
                .sortValues()
                .partitions(1)
                .reduce((count, tied, out) -> {
                    for (Iterator<K> key = tied.iterator(); written[0] < n && key.hasNext(); written[0]++) {
                        out.emit(new Total<>(key.next(), count));
                    }
                });
    }
}
