package quern.master.namespace;

import org.jspecify.annotations.Nullable;
import quern.common.store.FileProtocol.Usage;
import quern.common.store.FileStatus;

/** A file or directory. It is journaled under its id with its parent's, so a rename changes one record. */
public abstract sealed class Entry permits Directory, FileEntry {
    final long id;

    @Nullable
    Directory parent;

    String name = "";
    long modifiedMillis;

    Entry(long id) {
        this.id = id;
    }

    public String name() {
        return name;
    }

    /** Of this entry and all below it. */
    public abstract Usage usage();

    abstract FileStatus status(String path);

    /** What is at the path below this entry. */
    public @Nullable Entry find(StorePath path) {
        Entry entry = this;
        for (String next : path.names()) {
            entry = entry instanceof Directory directory ? directory.child(next) : null;
        }
        return entry;
    }
}
