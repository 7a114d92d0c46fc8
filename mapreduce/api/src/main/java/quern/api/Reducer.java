package quern.api;

/** Turns a key and its values into any number of {@code U}. */
@FunctionalInterface
public interface Reducer<K, V, U> extends Step<Emitter<U>> {
    /** The values are streamed: they can be read once, and each is valid until {@code hasNext} or {@code next}. */
    void reduce(K key, Iterable<V> values, Emitter<U> out) throws Exception;
}
