package quern.api;

/**
 * What every function of a plan can do around its records. Implement the function as a class to override these.
 *
 * @param <E> where it emits to
 */
public interface Step<E> {
    /** Runs before the task's first record. */
    default void setUp(E out) throws Exception {}

    /** Runs after the task's last record, unless the task has failed. It may still emit. */
    default void close(E out) throws Exception {}

    /** Runs if the task fails or is killed after {@link #setUp} was called, to free what the step holds. */
    default void abort() {}
}
