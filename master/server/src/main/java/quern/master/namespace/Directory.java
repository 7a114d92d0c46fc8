package quern.master.namespace;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import quern.common.store.FileProtocol.Usage;
import quern.common.store.FileStatus;

/** A directory. It keeps the totals of all that is below it, so measuring a tree takes no walk. */
public final class Directory extends Entry {
    final NavigableMap<String, Entry> children = new TreeMap<>();
    private long files;
    private long directories = 1;
    private long bytes;
    private long replicatedBytes;

    Directory(long id) {
        super(id);
    }

    public @Nullable Entry child(String childName) {
        return children.get(childName);
    }

    public List<Entry> children() {
        return List.copyOf(children.values());
    }

    void attach(String childName, Entry child) {
        if (children.putIfAbsent(childName, child) != null) {
            throw new IllegalStateException("Two entries are named " + childName);
        }
        child.parent = this;
        child.name = childName;
        account(child, 1);
    }

    void detach(Entry child) {
        children.remove(child.name);
        child.parent = null;
        account(child, -1);
    }

    private void account(Entry child, int sign) {
        Usage usage = child.usage();
        for (Directory above = this; above != null; above = above.parent) {
            above.files += sign * usage.files();
            above.directories += sign * usage.directories();
            above.bytes += sign * usage.bytes();
            above.replicatedBytes += sign * usage.replicatedBytes();
        }
    }

    @Override
    public Usage usage() {
        return new Usage(files, directories, bytes, replicatedBytes);
    }

    @Override
    FileStatus status(String path) {
        return new FileStatus(path, true, 0, 0, modifiedMillis);
    }
}
