package quern.common.store;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Done;
import quern.common.rpc.Request;

/** What a chunk server tells the master, and the orders that it gets back. */
public final class NodeProtocol {
    private NodeProtocol() {}

    /**
     * A point in a master's history. Each start of a master begins an epoch with a random id, so a history restored
     * from a backup lacks the points that came after the backup, however long it has grown since.
     */
    public record HistoryMark(String clusterId, long epoch, long position) {}

    /**
     * One process of a node talking to one run of the master, which picks the id. A message with any other session is
     * refused as stale, and the node joins again.
     */
    public record Session(String node, long id) {}

    /**
     * Opens a session.
     *
     * @param seen the latest mark that the node has stored; a new node has none
     * @param mounts for each online directory, where its file system is mounted
     */
    public record Join(
            NodeRef node,
            @Nullable HistoryMark seen,
            String version,
            long pid,
            List<ClusterStatus.Dir> dirs,
            Map<String, String> mounts)
            implements Request<Joined> {}

    /** The node stores the mark before it reports its replicas. */
    public record Joined(Session session, HistoryMark mark) {}

    /**
     * One page of the sealed replicas that a node holds, listed after joining. Heartbeats start once the last page is
     * answered; the first one names the replicas that are known to be corrupt.
     */
    public record ReportReplicas(Session session, List<Chunk> replicas, boolean last) implements Request<Done> {
        public static final int PAGE_SIZE = 10_000;
    }

    /**
     * A sign of life with what changed since the last one that was answered. A node has one in flight at a time and
     * sends it early when it has news, other than of a writer's replicas. Sequence numbers expose late copies.
     * A chunk is in at most one of the first three lists: the one for what happened to it last.
     *
     * @param added replicas sealed, by writers or by cloning
     * @param removed replicas gone with their file or disk, and every ordered deletion, even of an absent replica
     * @param corrupt replicas that failed a checksum; they stay until the master orders them deleted
     * @param cloning the chunks still being cloned: an order that is neither here nor in {@code added} has failed
     */
    public record Heartbeat(
            Session session,
            long sequence,
            List<ClusterStatus.Dir> dirs,
            List<Chunk> added,
            List<Long> removed,
            List<Long> corrupt,
            List<Long> cloning)
            implements Request<Orders> {}

    /**
     * The answer to a heartbeat. The node stores the mark. A deletion that it has not made by its next heartbeat is void.
     *
     * @param clones chunks to copy from one of their nodes, replacing a corrupt replica if the node has one
     */
    public record Orders(HistoryMark mark, List<Long> deletions, List<LocatedChunk> clones) {}

    /** From any reader: this replica is absent or failed its checksum. */
    public record ReportBadReplica(long chunk, String node) implements Request<Done> {}
}
