package quern.common.store;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Request;

/**
 * How files get into the namespace. A write is a private tree that nobody else sees until one rename publishes it.
 *
 * <p>The writer picks a random id, and the first request that names it opens the write. A write that is not renewed
 * expires and its chunks become garbage; a request that names one of those is refused as stale. A failure to
 * stage or publish ends the write too.
 */
public final class WriteProtocol {
    /** The most that one file may have, which is 8 TiB at the default chunk size. */
    private static final int MAX_CHUNKS_PER_FILE = 1 << 17;

    private WriteProtocol() {}

    public static void checkChunkCount(String file, int chunkCount) {
        if (chunkCount > MAX_CHUNKS_PER_FILE) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    file + " cannot have more than " + MAX_CHUNKS_PER_FILE
                            + " chunks, and each append adds at least one. Use larger chunks, or another file.");
        }
    }

    /**
     * Asks for chunk ids and their pipelines.
     *
     * @param replicas 0 for the cluster's default
     * @param firstNode the writer's own node, if it runs on one
     * @param excluded nodes that have failed this writer
     * @param together whether the chunks are small and sent at once, so that one pipeline serves them best
     */
    public record AllocateChunks(
            long write, int count, int replicas, @Nullable String firstNode, Set<String> excluded, boolean together)
            implements Request<Allocation> {
        public static final int MAX_COUNT = 4096;

        public AllocateChunks(long write, int count, int replicas, @Nullable String firstNode, Set<String> excluded) {
            this(write, count, replicas, firstNode, excluded, false);
        }
    }

    /** A chunk counts as written once {@code minimumCopies} of its pipeline have sealed it. */
    public record Allocation(List<Placement> placements, int minimumCopies, int chunkBytes, long leaseMillis) {}

    public record Placement(long chunk, List<NodeRef> pipeline) {}

    /** A chunk and the ids of the nodes that acknowledged it. */
    public record WrittenChunk(Chunk chunk, List<String> nodes) {}

    /**
     * A file, or an empty directory, in a write's tree.
     *
     * @param name its path below the tree's root, or empty if it is the root
     * @param replicas 0 for the cluster's default
     */
    public record WrittenFile(String name, boolean directory, int replicas, List<WrittenChunk> chunks) {}

    /** Files whose chunks are sealed, and the write that they were allocated to. */
    public record Written(long write, List<WrittenFile> files) {}

    public record RenewWrite(long write) implements Request<Done> {}

    /** Adds to the write's tree ahead of {@link Publish}, to keep each message small. */
    public record StageFiles(Written written) implements Request.Once<Done> {}

    /** Adds the last files and renames the tree to the path, making its parents. Unused chunks become garbage. */
    public record Publish(Written written, String path, Mode mode) implements Request.Once<Done> {}

    /**
     * Like {@link Publish}, for a tree of files named 0, 1, and so on, each with a target of its own. The reply has
     * the numbers of those that were refused.
     */
    public record PublishEach(Written written, List<Target> targets) implements Request.Once<Map<Integer, Refusal>> {}

    public record Target(String path, Mode mode) {}

    public record Refusal(ErrorCode code, String message) {}

    public record AbortWrite(long write) implements Request<Done> {}

    public enum Mode {
        /** Fails if the path is taken. */
        CREATE,
        /** Sends what is at the path to the trash. */
        REPLACE,
        /** Adds the chunks of the write's one file to the file at the path, or creates it. */
        APPEND
    }
}
