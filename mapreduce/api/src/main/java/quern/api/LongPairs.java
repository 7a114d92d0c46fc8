package quern.api;

import java.util.function.Function;
import java.util.function.LongBinaryOperator;

/**
 * Keyed numbers on their way into a fold. Each map folds its own in a hash table first, and may read its input in any
 * order, so the operator must be associative and commutative.
 *
 * @param <K> their keys
 */
public final class LongPairs<K> {
    private final Codec<K> keys;
    private final Function<LongBinaryOperator, Graph.Feed<K, Long>> feed;

    LongPairs(Codec<K> keys, Function<LongBinaryOperator, Graph.Feed<K, Long>> feed) {
        this.keys = keys;
        this.feed = feed;
    }

    /** Gives one total for each key. */
    public Totals<K> fold(LongBinaryOperator operator) {
        return new Totals<>(new Graph.Folded<>(combine(operator).shuffle(), operator), keys);
    }

    /** Folds within each map only, and leaves the partial totals to a reducer or a join. */
    public Pairs<K, Long> combine(LongBinaryOperator operator) {
        return Pairs.of(feed.apply(operator), keys, Codec.LONG);
    }
}
