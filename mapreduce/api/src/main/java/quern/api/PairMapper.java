package quern.api;

/** Turns a {@code T} into any number of keys and values. */
@FunctionalInterface
public interface PairMapper<T, K, V> extends Step<PairEmitter<K, V>> {
    void map(T record, PairEmitter<K, V> out) throws Exception;
}
