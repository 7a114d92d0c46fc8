package quern.api;

/** Turns a {@code T} into any number of {@code U}. */
@FunctionalInterface
public interface Mapper<T, U> extends Step<Emitter<U>> {
    void map(T record, Emitter<U> out) throws Exception;
}
