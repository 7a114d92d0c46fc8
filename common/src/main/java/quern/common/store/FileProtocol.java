package quern.common.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Done;
import quern.common.rpc.Request;

/** What clients ask of the namespace. Paths are absolute and literal, except in {@link Glob}. */
public final class FileProtocol {
    private FileProtocol() {}

    public record Stat(String path) implements Request<FileStatus> {}

    /** What the pattern matches, in name order; perhaps nothing. A path that exists as written matches itself alone. */
    public record Glob(String pattern) implements Request<List<FileStatus>> {}

    /** One page of a directory, in name order, after the given name. */
    public record ListDirectory(String path, String after, int limit) implements Request<Listing> {
        public static final int MAX_LIMIT = 5000;

        public ListDirectory(String path, String after) {
            this(path, after, MAX_LIMIT);
        }
    }

    public record Listing(List<FileStatus> entries, boolean more) {}

    public record MeasureUsage(String path) implements Request<Usage> {}

    public record Usage(long files, long directories, long bytes, long replicatedBytes) {}

    public record Open(String path) implements Request<LocatedFile> {}

    /**
     * One page of the files at or under a path, in name order, with every known replica, also those that are corrupt or
     * on a dead node. The cursor is empty at first, and then the last page's {@code next}.
     */
    public record OpenTree(String path, String cursor) implements Request<TreePage> {}

    public record TreePage(
            List<LocatedFile> files, @Nullable String next) {}

    /** Where these chunks are now, for a reader whose replicas all failed. */
    public record LocateChunks(List<Long> chunks) implements Request<List<List<NodeRef>>> {}

    /** Makes missing parents too. A directory that is there already is no error. */
    public record MakeDirectory(String path) implements Request.Once<Done> {}

    /** {@code to} is the new name. With {@code force}, what is there goes to the trash. */
    public record Move(String from, String to, boolean force) implements Request.Once<Done> {}

    public record Copy(String from, String to, boolean force) implements Request.Once<Done> {}

    public record Remove(String path, boolean recursive, boolean purge) implements Request.Once<Done> {}

    /** Brings back what was last removed from this path. */
    public record Restore(String path) implements Request.Once<Done> {}

    /** The latest {@value #LIMIT} removals that can be restored, newest first. */
    public record ListTrash() implements Request<List<Removed>> {
        public static final int LIMIT = 10_000;
    }

    public record Removed(String path, long removedMillis, Usage usage) {}

    /** Purges all that is in the trash, and says how much that was. */
    public record EmptyTrash() implements Request.Once<Usage> {}

    /** Applies to a file, or to every file under a directory. */
    public record SetReplicas(String path, int replicas) implements Request.Once<Done> {}
}
