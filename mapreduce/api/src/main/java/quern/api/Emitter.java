package quern.api;

/** Takes a function's records, from one thread at a time. */
public interface Emitter<T> {
    void emit(T record);

    TaskContext context();
}
