package quern.master.repair;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.cluster.OperatorProtocol.Remaining;
import quern.common.cluster.OperatorProtocol.Repairs;
import quern.common.store.LocatedChunk;
import quern.master.membership.Member;
import quern.master.membership.Member.Presence;
import quern.master.membership.Members;
import quern.master.membership.PlacementPolicy;
import quern.master.repair.NodeSession.Clone;
import quern.master.replica.ChunkMap;
import quern.master.replica.Replica;
import quern.master.replica.Replica.State;
import quern.master.replica.StoredChunk;

/** Has chunks copied that lack replicas or racks: the most endangered first, and a bounded amount for each node. */
final class Cloning {
    private static final int MAX_CLONES_PER_NODE = 1000;
    private static final int MAX_CHUNKS_PER_TICK = 2000;
    private static final int MAX_CANDIDATES_PER_TICK = 200_000;

    /** Why a chunk is to be copied, the most pressing first. */
    private enum Need {
        LAST_COPY,
        TWO_COPIES,
        MORE_COPIES,
        ANOTHER_RACK,
        MOVE
    }

    private final ChunkMap chunks;
    private final Members members;
    private final PlacementPolicy placement;
    private final Sessions sessions;
    private final Moves moves;
    private final long batchBytes;
    private final Map<Need, SequencedSet<StoredChunk>> queues = new EnumMap<>(Need.class);

    /** Nodes that failed to copy a chunk. They are passed over until the others have failed too. */
    private final Map<StoredChunk, Set<Member>> failures = new HashMap<>();

    Cloning(
            ChunkMap chunks,
            Members members,
            PlacementPolicy placement,
            Sessions sessions,
            Moves moves,
            long batchBytes) {
        this.chunks = chunks;
        this.members = members;
        this.placement = placement;
        this.sessions = sessions;
        this.moves = moves;
        this.batchBytes = batchBytes;
    }

    void review(StoredChunk chunk) {
        Need need = need(chunk);
        if (need != null) {
            queues.computeIfAbsent(need, _ -> new LinkedHashSet<>()).add(chunk);
        } else if (!failures.isEmpty() && chunk.count(Cloning::isOnItsWay) == 0) {
            failures.remove(chunk);
        }
    }

    private @Nullable Need need(StoredChunk chunk) {
        Moves.Move move = moves.of(chunk);
        int readable = chunk.count(Replica::isReadable);
        if (!chunk.isReferenced() || readable == 0 || members.isWarmingUp()) {
            return null;
        }
        int taken = chunk.count(replica -> replica.member().takesChunks() && replica.state() != State.CORRUPT);
        if (taken == members.takingChunks().size()) {
            return null;
        }
        int coming = chunk.count(Cloning::isOnItsWay);
        if (readable + coming == 1 && chunk.wanted() > 1) {
            return Need.LAST_COPY;
        }
        if (members.awaitsReports()) {
            return null;
        }
        if (chunk.count(Cloning::isKept) + coming < chunk.wanted()) {
            return readable + coming <= 2 ? Need.TWO_COPIES : Need.MORE_COPIES;
        }
        if (coming > 0) {
            return null;
        }
        if (chunk.wanted() > 1
                && members.canSpreadOverRacks()
                && PlacementPolicy.racks(chunk.holders(Cloning::isKept)) == 1) {
            return Need.ANOTHER_RACK;
        }
        return move != null && chunk.stateOn(move.to()) == null ? Need.MOVE : null;
    }

    /** A replica on a node that is only away still counts, so that a restart copies nothing. */
    private static boolean isKept(Replica replica) {
        return replica.isSound()
                && replica.member().isServing()
                && replica.member().presence() != Presence.GONE;
    }

    private static boolean isOnItsWay(Replica replica) {
        return replica.state() == State.CLONING
                && replica.member().isPresent()
                && replica.member().isServing();
    }

    Repairs underWay() {
        Map<String, Remaining> copying = new HashMap<>();
        for (Member member : members.takingChunks()) {
            NodeSession session = sessions.of(member);
            if (!session.clones.isEmpty()) {
                copying.put(member.id(), new Remaining(session.clones.size(), session.cloneBytes));
            }
        }
        return new Repairs(queues.values().stream().mapToLong(Set::size).sum(), copying);
    }

    /** Hands waiting chunks to nodes that have room for more work. */
    void tick() {
        int nodes = Math.max(1, members.takingChunks().size());
        int budget = Math.min(MAX_CHUNKS_PER_TICK, MAX_CANDIDATES_PER_TICK / nodes);
        for (Need need : Need.values()) {
            SequencedSet<StoredChunk> queue = queues.get(need);
            if (queue == null) {
                continue;
            }
            for (int left = Math.min(budget, queue.size()); left > 0; left--) {
                StoredChunk chunk = queue.removeFirst();
                if (need(chunk) == need) {
                    start(chunk, targets(chunk, need), queue);
                } else {
                    review(chunk);
                }
            }
        }
    }

    /** A chunk with no target is dropped: the change that gives it one has it reviewed again. */
    private void start(StoredChunk chunk, List<Member> targets, Set<StoredChunk> queue) {
        List<Member> idle = targets.stream()
                .filter(target -> hasCapacity(sessions.of(target), chunk))
                .toList();
        if (!idle.isEmpty()) {
            NodeSession session = sessions.of(placement.takeTurn(idle));
            session.clones.put(chunk.id(), new Clone(chunk, chunk.stateOn(session.member()) == State.CORRUPT));
            session.cloneBytes += chunk.length();
            chunks.put(chunk, session.inventory.replica(State.CLONING));
        } else if (!targets.isEmpty()) {
            queue.add(chunk);
        }
    }

    private boolean hasCapacity(NodeSession session, StoredChunk chunk) {
        return session.hasReported
                && session.cloneBytes < batchBytes
                && session.clones.size() < MAX_CLONES_PER_NODE
                && !session.clones.containsKey(chunk.id());
    }

    private List<Member> targets(StoredChunk chunk, Need need) {
        if (need == Need.MOVE) {
            return List.of(requireNonNull(moves.of(chunk)).to());
        }
        List<Member> holders = chunk.holders(replica -> isKept(replica) || isOnItsWay(replica));
        List<Member> candidates = new ArrayList<>(members.takingChunks());
        candidates.removeAll(chunk.holders(replica -> replica.state() != State.CORRUPT));
        if (need == Need.ANOTHER_RACK) {
            candidates.removeIf(
                    candidate -> candidate.rack().equals(holders.getFirst().rack()));
        }
        Set<Member> failed = failures.getOrDefault(chunk, Set.of());
        if (failed.containsAll(candidates)) {
            failures.remove(chunk);
        } else {
            candidates.removeAll(failed);
        }
        return PlacementPolicy.onBestRacks(holders, candidates);
    }

    /** Settles the orders that the node is no longer working on, and returns its new ones. */
    List<LocatedChunk> orders(NodeSession session, Set<Long> stillCloning, RandomGenerator random) {
        List<LocatedChunk> orders = new ArrayList<>();
        for (Clone clone : List.copyOf(session.clones.values())) {
            List<NodeRef> sources = new ArrayList<>();
            clone.chunk.holders(Replica::isReadable).forEach(holder -> sources.add(holder.ref()));
            boolean wanted = clone.chunk.stateOn(session.member()) == State.CLONING && !sources.isEmpty();
            if (!clone.sent && wanted) {
                clone.sent = true;
                Collections.shuffle(sources, random);
                orders.add(new LocatedChunk(clone.chunk.describe(), 0, sources));
            } else if (!stillCloning.contains(clone.chunk.id())) {
                settle(session, clone);
            }
        }
        return orders;
    }

    private void settle(NodeSession session, Clone clone) {
        StoredChunk chunk = clone.chunk;
        session.clones.remove(chunk.id());
        session.cloneBytes -= chunk.length();
        if (chunk.stateOn(session.member()) != State.CLONING) {
            return;
        }
        moves.end(chunk);
        failures.computeIfAbsent(chunk, _ -> new HashSet<>()).add(session.member());
        if (clone.overCorrupt) {
            chunks.put(chunk, session.inventory.replica(State.CORRUPT));
        } else {
            chunks.remove(chunk, session.member());
        }
    }
}
