package quern.api;

/** Takes a function's keys and numbers, from one thread at a time. */
public interface LongEmitter<K> {
    void emit(K key, long value);

    TaskContext context();
}
