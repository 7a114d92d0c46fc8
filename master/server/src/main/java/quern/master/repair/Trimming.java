package quern.master.repair;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import quern.master.history.History;
import quern.master.membership.Member;
import quern.master.membership.Members;
import quern.master.membership.PlacementPolicy;
import quern.master.replica.ChunkMap;
import quern.master.replica.Replica;
import quern.master.replica.Replica.State;
import quern.master.replica.StoredChunk;

/**
 * Orders every deletion there is: of garbage, and of corrupt or surplus replicas. One of those goes only while enough
 * others are confirmed, and only one of a chunk's replicas at a time.
 */
final class Trimming {
    private static final int MAX_DELETIONS_PER_ORDER = 5000;

    private final ChunkMap chunks;
    private final Members members;
    private final History history;
    private final Sessions sessions;
    private final Moves moves;

    Trimming(ChunkMap chunks, Members members, History history, Sessions sessions, Moves moves) {
        this.chunks = chunks;
        this.members = members;
        this.history = history;
        this.sessions = sessions;
        this.moves = moves;
    }

    void review(StoredChunk chunk) {
        if (chunk.replicas().size() <= chunk.wanted()) {
            return;
        }
        Moves.Move move = moves.of(chunk);
        Comparator<Member> firstToGo = Comparator.<Member, Boolean>comparing(
                        holder -> chunk.stateOn(holder) != State.CORRUPT)
                .thenComparing(holder -> move == null || holder != move.from())
                .thenComparingLong(Member::freeBytes);
        chunk.holders(replica -> replica.member().isPresent()).stream()
                .filter(holder -> isNeedless(chunk, holder))
                .min(firstToGo)
                .ifPresent(holder -> sessions.of(holder).needless.add(chunk));
    }

    private static boolean isNeedless(StoredChunk chunk, Member holder) {
        if (!chunk.isReferenced()
                || chunk.count(replica -> replica.state() == State.DELETING
                                && replica.member().isPresent())
                        > 0) {
            return false;
        }
        List<Member> confirmed = chunk.holders(Replica::isConfirmed);
        int racksToKeep = Math.min(PlacementPolicy.racks(confirmed), chunk.wanted());
        boolean eligible = confirmed.remove(holder) || chunk.stateOn(holder) == State.CORRUPT;
        return eligible && confirmed.size() >= chunk.wanted() && PlacementPolicy.racks(confirmed) >= racksToKeep;
    }

    /** What the node is to delete now. Call it after taking in the heartbeat's news. */
    List<Long> orders(NodeSession session) {
        takeBackLostOrders(session);
        // A node that is yet to join may be the one that knows this master's metadata to be old.
        if (history.deletionsOnHold() || members.isWarmingUp()) {
            return List.of();
        }
        Deque<Long> garbage = session.inventory.garbage();
        while (!garbage.isEmpty() && session.deleting.size() < MAX_DELETIONS_PER_ORDER) {
            session.deleting.put(garbage.removeFirst(), State.GOOD);
        }
        int left = Math.min(session.needless.size(), MAX_DELETIONS_PER_ORDER - session.deleting.size());
        for (; left > 0; left--) {
            StoredChunk chunk = session.needless.removeFirst();
            if (isNeedless(chunk, session.member())) {
                session.deleting.put(chunk.id(), requireNonNull(chunk.stateOn(session.member())));
                moves.end(chunk);
                chunks.put(chunk, session.inventory.replica(State.DELETING));
            } else {
                review(chunk);
            }
        }
        return List.copyOf(session.deleting.keySet());
    }

    /** An order that was lost is decided afresh, since the replica may be needed by now. */
    private void takeBackLostOrders(NodeSession session) {
        session.deleting.forEach((id, before) -> {
            StoredChunk chunk = chunks.find(id);
            if (chunk == null) {
                session.inventory.garbage().add(id);
            } else if (chunk.stateOn(session.member()) == State.DELETING) {
                chunks.put(chunk, session.inventory.replica(before));
            }
        });
        session.deleting.clear();
    }
}
