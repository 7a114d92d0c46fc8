package quern.api;

import java.util.List;
import java.util.stream.Stream;

/**
 * Pairs on their way into a shuffle. Each partition gets its keys in the order of their codec. A key's values come in
 * the order of the input, unless they are {@link #sortValues sorted}. Pairs that are reduced more than once are
 * shuffled once.
 *
 * @param <K> their keys
 * @param <V> their values
 */
public final class Pairs<K, V> {
    private final Graph.Shuffle<K, V> shuffle;

    private Pairs(Graph.Shuffle<K, V> shuffle) {
        this.shuffle = shuffle;
    }

    static <K, V> Pairs<K, V> of(Graph.Feed<K, V> feed, Codec<K> keys, Codec<V> values) {
        return new Pairs<>(new Graph.Shuffle<>(
                List.of(feed), keys, values, new Graph.Layout<>(Graph.Spread.HASH.of(), 0, Graph.ValueOrder.INPUT)));
    }

    Graph.Shuffle<K, V> shuffle() {
        return shuffle;
    }

    /** Adds other pairs to this shuffle, after its own. They take its codecs, partitioning and order. */
    public Pairs<K, V> and(Pairs<K, V> other) {
        return with(
                Stream.concat(shuffle.feeds().stream(), other.shuffle.feeds().stream())
                        .toList(),
                shuffle.layout());
    }

    /** Shrinks the pairs before they cross the network. The result must not depend on how often this is applied. */
    public Pairs<K, V> combine(Combiner<K, V> combiner) {
        return with(
                shuffle.feeds().stream()
                        .<Graph.Feed<K, V>>map(feed -> new Graph.CombinedFeed<>(feed, combiner))
                        .toList(),
                shuffle.layout());
    }

    /** Chooses each key's partition, in place of a hash of the whole key. */
    public Pairs<K, V> partitionBy(Partitioner<K> partitioner) {
        Graph.Layout<K> layout = shuffle.layout();
        return with(shuffle.feeds(), new Graph.Layout<>(partitioner, layout.partitions(), layout.order()));
    }

    /** Gives each partition a range of keys, found by sampling, so that keys are in order across the partitions. */
    public Pairs<K, V> partitionByRange() {
        return partitionBy(Graph.Spread.RANGE.of());
    }

    /** Fixes the number of partitions, whatever {@code --reducers} says. */
    public Pairs<K, V> partitions(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("A shuffle needs at least one partition, not " + count + ".");
        }
        Graph.Layout<K> layout = shuffle.layout();
        return with(shuffle.feeds(), new Graph.Layout<>(layout.partitioner(), count, layout.order()));
    }

    /** A secondary sort: each key's values come in the order of their codec, however many there are. */
    public Pairs<K, V> sortValues() {
        return ordered(Graph.ValueOrder.SORTED);
    }

    /** Like {@link #sortValues}, but each value comes only once for its key. */
    public Pairs<K, V> distinctValues() {
        return ordered(Graph.ValueOrder.DISTINCT);
    }

    private Pairs<K, V> ordered(Graph.ValueOrder order) {
        Graph.Layout<K> layout = shuffle.layout();
        return with(shuffle.feeds(), new Graph.Layout<>(layout.partitioner(), layout.partitions(), order));
    }

    public <U> Records<U> reduce(Reducer<K, V, U> reducer) {
        return new Records<>(new Graph.Reduced<>(shuffle, reducer));
    }

    /** Reduces two kinds of value by key. The other pairs take the key codec and the partitioning of these. */
    public <W, U> Records<U> join(Pairs<K, W> other, Joiner<K, V, W, U> joiner) {
        Graph.Layout<K> layout = shuffle.layout();
        Graph.Shuffle<K, W> right = new Graph.Shuffle<>(
                other.shuffle.feeds(),
                shuffle.keys(),
                other.shuffle.values(),
                new Graph.Layout<>(
                        layout.partitioner(),
                        layout.partitions(),
                        other.shuffle.layout().order()));
        return new Records<>(new Graph.Joined<>(shuffle, right, joiner));
    }

    private Pairs<K, V> with(List<Graph.Feed<K, V>> feeds, Graph.Layout<K> layout) {
        return new Pairs<>(new Graph.Shuffle<>(feeds, shuffle.keys(), shuffle.values(), layout));
    }
}
