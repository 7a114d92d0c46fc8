package quern.api;

/** Replaces some of a key's values by fewer. It is set up and closed around each bufferful of a map's pairs. */
@FunctionalInterface
public interface Combiner<K, V> extends Step<PairEmitter<K, V>> {
    void combine(K key, Iterable<V> values, PairEmitter<K, V> out) throws Exception;
}
