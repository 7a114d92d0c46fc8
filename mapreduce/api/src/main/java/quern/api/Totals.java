package quern.api;

import java.util.Iterator;
import java.util.PriorityQueue;

/**
 * The result of a fold.
 *
 * @param <K> the keys
 */
public final class Totals<K> extends Records<Total<K>> {
    /** Up to this many, each task can remember its best counts and send nothing that falls below them. */
    private static final int MAX_REMEMBERED = 100_000;

    private final Codec<K> keys;

    Totals(Graph.Node<Total<K>> node, Codec<K> keys) {
        super(node);
        this.keys = keys;
    }

    /** The {@code n} largest, by count descending and then by key, in one part. */
    public Records<Total<K>> top(int n) {
        if (n < 1) {
            throw new IllegalArgumentException("Ask for the top 1 or more, not the top " + n + ".");
        }
        PriorityQueue<Long> best = new PriorityQueue<>();
        long[] written = {0};
        return mapToPairs(Codec.LONG.reversed(), keys, (total, out) -> {
                    if (best.size() == n && total.count() < best.element()) {
                        return;
                    }
                    out.emit(total.count(), total.key());
                    if (n <= MAX_REMEMBERED && best.add(total.count()) && best.size() > n) {
                        best.remove();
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
