package quern.api;

/** Turns a {@code T} into any number of keys and numbers. */
@FunctionalInterface
public interface LongMapper<T, K> extends Step<LongEmitter<K>> {
    void map(T record, LongEmitter<K> out) throws Exception;
}
