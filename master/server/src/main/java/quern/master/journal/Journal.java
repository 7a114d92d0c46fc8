package quern.master.journal;

import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;

/** Where the master's changes become durable. */
public interface Journal extends Tables, AutoCloseable {
    /** Keeps nothing, for a master that lives only as long as one command. */
    Journal NONE = new Journal() {
        @Override
        public <V> void scan(Table<V> table, BiConsumer<String, V> visitor) {}

        @Override
        public void commit(List<Change> changes) {}

        @Override
        public void close() {}
    };

    /** Applies the changes in order, all or none, and returns when they are durable. One thread calls it. */
    void commit(List<Change> changes) throws IOException;

    /**
     * Whether other masters may take this journal over. Then no reply may leave without a commit, which even for no
     * changes proves that none has yet. Once one has, a commit fails with {@code NOT_LEADER}.
     */
    default boolean isShared() {
        return false;
    }

    @Override
    void close();
}
