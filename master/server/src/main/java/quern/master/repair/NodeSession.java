package quern.master.repair;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;
import quern.common.store.NodeProtocol.HistoryMark;
import quern.master.membership.Member;
import quern.master.replica.Inventory;
import quern.master.replica.Replica.State;
import quern.master.replica.StoredChunk;

/** One process of a node talking to this master, and the orders that are meant for it. */
final class NodeSession {
    /** A copy that the node is to make. If that fails, its replica is as it was before: corrupt or absent. */
    static final class Clone {
        final StoredChunk chunk;
        final boolean overCorrupt;
        boolean sent;

        Clone(StoredChunk chunk, boolean overCorrupt) {
            this.chunk = chunk;
            this.overCorrupt = overCorrupt;
        }
    }

    final long id;
    final Inventory inventory;

    /** The mark that the node showed, unless it had never joined any master. */
    final @Nullable HistoryMark seen;

    final Map<Long, Clone> clones = new LinkedHashMap<>();
    long cloneBytes;

    /** Replicas that looked needless. That is checked again at the moment of the order. */
    final SequencedSet<StoredChunk> needless = new LinkedHashSet<>();

    /** The last deletions sent, with each replica's state before. */
    final Map<Long, State> deleting = new LinkedHashMap<>();

    boolean hasReported;
    long lastSequence = Long.MIN_VALUE;

    NodeSession(long id, Inventory inventory, @Nullable HistoryMark seen) {
        this.id = id;
        this.inventory = inventory;
        this.seen = seen;
    }

    Member member() {
        return inventory.member();
    }
}
