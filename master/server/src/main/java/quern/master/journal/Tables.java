package quern.master.journal;

import java.util.function.BiConsumer;

/** The journaled state, as a starting master reads it. */
public interface Tables {
    /** Visits the records in the byte order of their keys. */
    <V> void scan(Table<V> table, BiConsumer<String, V> visitor);
}
