package quern.master.repair;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.OperatorProtocol.Remaining;
import quern.master.membership.Member;
import quern.master.replica.Replica;
import quern.master.replica.Replica.State;
import quern.master.replica.StoredChunk;

/** The replicas that rebalancing wants elsewhere. A move is a clone followed by a trim. */
final class Moves {
    record Move(Member from, Member to) {}

    private final Map<StoredChunk, Move> planned = new HashMap<>();
    private long bytes;

    void add(StoredChunk chunk, Move move) {
        if (planned.putIfAbsent(chunk, move) == null) {
            bytes += chunk.length();
        }
    }

    /** The chunk's move, unless events have overtaken it. */
    @Nullable
    Move of(StoredChunk chunk) {
        Move move = planned.isEmpty() ? null : planned.get(chunk);
        if (move != null && !isOpen(chunk, move)) {
            end(chunk);
            return null;
        }
        return move;
    }

    private static boolean isOpen(StoredChunk chunk, Move move) {
        State atTarget = chunk.stateOn(move.to());
        int confirmed = chunk.count(Replica::isConfirmed);
        return chunk.isReferenced()
                && chunk.stateOn(move.from()) == State.GOOD
                && move.to().takesChunks()
                && confirmed >= chunk.wanted()
                && (atTarget == null
                        || atTarget == State.CLONING
                        || (atTarget == State.GOOD && confirmed > chunk.wanted()));
    }

    void end(StoredChunk chunk) {
        if (planned.remove(chunk) != null) {
            bytes -= chunk.length();
        }
    }

    Remaining remaining() {
        return new Remaining(planned.size(), bytes);
    }
}
