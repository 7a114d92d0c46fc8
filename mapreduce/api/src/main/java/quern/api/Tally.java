package quern.api;

import java.util.function.ObjLongConsumer;

/**
 * Folds numbers by key within one task, with no shuffle: the words of one file, say, or of one key's values. It works
 * in a hash table, and on disk if there are more keys than memory holds. See {@link TaskContext#tally}.
 */
public interface Tally {
    void add(Bytes key, long value);

    /** Lends the action each key once, with its total, in no fixed order. That leaves the tally empty, to use again. */
    void drain(ObjLongConsumer<Bytes> action);
}
