package quern.api;

/** Turns a key and its values from two sides into any number of {@code U}. */
@FunctionalInterface
public interface Joiner<K, V, W, U> extends Step<Emitter<U>> {
    /** Runs for each key of either side. Each side's values are streamed, as a {@link Reducer}'s are. */
    void join(K key, Iterable<V> left, Iterable<W> right, Emitter<U> out) throws Exception;
}
