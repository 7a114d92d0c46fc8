package quern.common.store.client;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.store.Chunk;
import quern.common.store.NodeProtocol;

/** What the readers and writers of one client share. Suspects have failed it; laggards only kept a reader waiting. */
record ClientContext(
        MasterClient master,
        NodeCalls calls,
        Suspects suspects,
        Suspects laggards,
        @Nullable NodeRef ownNode) {
    boolean isOwn(NodeRef node) {
        return ownNode != null && ownNode.id().equals(node.id());
    }

    boolean isInOwnRack(NodeRef node) {
        return ownNode != null && ownNode.rack().equals(node.rack());
    }

    /** Whether the failure condemns the replica, rather than the way to it. */
    static boolean isBadReplica(QuernException failure) {
        return failure.code() == ErrorCode.CORRUPT || failure.code() == ErrorCode.NOT_FOUND;
    }

    CompletableFuture<Done> reportBadReplica(Chunk chunk, NodeRef node) {
        return master.sendOnce(new NodeProtocol.ReportBadReplica(chunk.id(), node.id()));
    }
}
