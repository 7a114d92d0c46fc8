package quern.master.repair;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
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

    /** Whether the node had never joined any master before. */
    final boolean newcomer;

    final Map<Long, Clone> clones = new LinkedHashMap<>();
    long cloneBytes;

    /** Replicas that looked needless. That is checked again at the moment of the order. */
    final SequencedSet<StoredChunk> needless = new LinkedHashSet<>();

    /** The last deletions sent, with each replica's state before. */
    final Map<Long, State> deleting = new LinkedHashMap<>();

    boolean hasReported;
    long lastSequence = Long.MIN_VALUE;

    NodeSession(long id, Inventory inventory, boolean newcomer) {
        this.id = id;
        this.inventory = inventory;
        this.newcomer = newcomer;
    }

    Member member() {
        return inventory.member();
    }
}
