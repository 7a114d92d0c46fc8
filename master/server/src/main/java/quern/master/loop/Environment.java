package quern.master.loop;

import java.util.random.RandomGenerator;
import quern.master.journal.Table;

/** All that the master's logic may touch outside itself. A simulation supplies its own. */
public interface Environment {
    /** Milliseconds since 1970. It never runs backwards, and does not jump when the system's clock is set. */
    long nowMillis();

    RandomGenerator random();

    /** Identifies this run of the master. */
    long epoch();

    /**
     * Journals a record. The changes of one event are durable together, before any later reply leaves. Records and
     * replies are encoded later, on another thread, so they must not change.
     */
    <V> void put(Table<V> table, String key, V value);

    void delete(Table<?> table, String key);

    /** Runs a step as an event of its own, after those that are waiting. Long work goes in such steps. */
    void later(Runnable step);
}
