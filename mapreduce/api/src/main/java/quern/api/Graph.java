package quern.api;

import java.util.List;
import java.util.function.LongBinaryOperator;

/** The parts of a plan, for the engine to read. Jobs make them through {@link Records} and {@link Pairs}. */
public final class Graph {
    private Graph() {}

    /** The end of a plan. */
    public record Write<T>(Node<T> from, Output<? super T> output) {}

    /**
     * Something that gives records.
     *
     * @param <T> the records
     */
    @SuppressWarnings("UnusedTypeParameter") // Ties each node to the function that consumes it.
    public sealed interface Node<T> {}

    public record Read<T>(Input<T> input) implements Node<T> {}

    public record Mapped<S, T>(Node<S> from, Mapper<S, T> mapper) implements Node<T> {}

    public record Using<T>(Node<T> from, Broadcast<?> broadcast) implements Node<T> {}

    public record Reduced<K, V, T>(Shuffle<K, V> from, Reducer<K, V, T> reducer) implements Node<T> {}

    public record Joined<K, V, W, T>(Shuffle<K, V> left, Shuffle<K, W> right, Joiner<K, V, W, T> joiner)
            implements Node<T> {}

    public record Folded<K>(Shuffle<K, Long> from, LongBinaryOperator fold) implements Node<Total<K>> {}

    /** Pairs from one or more feeds, brought together by key. */
    public record Shuffle<K, V>(List<Feed<K, V>> feeds, Codec<K> keys, Codec<V> values, Layout<K> layout) {}

    /**
     * Which partition gets a key, and in what order it gets the values.
     *
     * @param partitions 0 for the job's number of reducers
     */
    public record Layout<K>(Partitioner<K> partitioner, int partitions, ValueOrder order) {}

    public enum ValueOrder {
        INPUT,
        SORTED,
        DISTINCT
    }

    /** The partitioners that the engine applies to encoded keys itself. */
    public enum Spread implements Partitioner<Object> {
        HASH,
        RANGE;

        @SuppressWarnings("unchecked") // It never looks at a key.
        <K> Partitioner<K> of() {
            return (Partitioner<K>) this;
        }

        @Override
        public int partition(Object key, int partitions) {
            throw new UnsupportedOperationException("The engine partitions by " + this + " from a key's bytes.");
        }
    }

    /**
     * Something that gives pairs to a shuffle.
     *
     * @param <K> their keys
     * @param <V> their values
     */
    @SuppressWarnings("UnusedTypeParameter") // Ties each feed to its shuffle.
    public sealed interface Feed<K, V> {}

    public record PairFeed<T, K, V>(Node<T> from, PairMapper<T, K, V> mapper) implements Feed<K, V> {}

    public record FoldFeed<T, K>(Node<T> from, LongMapper<T, K> mapper, LongBinaryOperator fold)
            implements Feed<K, Long> {}

    public record CombinedFeed<K, V>(Feed<K, V> from, Combiner<K, V> combiner) implements Feed<K, V> {}
}
