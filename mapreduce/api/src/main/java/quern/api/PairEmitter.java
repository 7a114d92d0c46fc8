package quern.api;

/** Takes a function's keys and values, from one thread at a time. */
public interface PairEmitter<K, V> {
    void emit(K key, V value);

    TaskContext context();
}
