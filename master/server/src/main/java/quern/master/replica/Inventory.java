package quern.master.replica;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.master.membership.Member;
import quern.master.replica.Replica.State;

/**
 * What one session of a node holds. Chunks point to it rather than it to them, so a node costs no memory per replica,
 * and ending an inventory voids all its replicas at a stroke.
 */
public final class Inventory {
    /** A heartbeat built before the writer's word may still be on its way, and the next may be full of older news. */
    private static final int HEARTBEATS_TO_CONFIRM = 3;

    private record Presumption(StoredChunk chunk, long deadline) {}

    private final Member member;
    private final Map<State, Replica> replicas = new EnumMap<>(State.class);
    private final Deque<Presumption> presumptions = new ArrayDeque<>();
    private final Deque<Long> garbage = new ArrayDeque<>();
    private @Nullable Inventory previous;
    private boolean current = true;
    private boolean ended;
    private long heartbeats;

    Inventory(Member member, @Nullable Inventory previous) {
        this.member = member;
        this.previous = previous;

        if (previous != null) {
            previous.current = false;
        }
    }

    public Member member() {
        return member;
    }

    public Replica replica(State state) {
        return replicas.computeIfAbsent(state, _ -> new Replica(this, state));
    }

    /** Ids of chunks that nothing refers to, and that the node is yet to delete. */
    public Deque<Long> garbage() {
        return garbage;
    }

    /** The node has listed all its replicas, so what its earlier sessions held no longer counts. */
    public void complete() {
        for (Inventory earlier = previous; earlier != null; earlier = earlier.previous) {
            earlier.ended = true;
            earlier.garbage.clear();
        }
        previous = null;
    }

    /** Counts a heartbeat, and returns the chunks that the node should have confirmed by now but has not. */
    public List<StoredChunk> unconfirmedAfterHeartbeat() {
        heartbeats++;
        List<StoredChunk> unconfirmed = new ArrayList<>();
        while (!presumptions.isEmpty() && presumptions.getFirst().deadline() <= heartbeats) {
            StoredChunk chunk = presumptions.removeFirst().chunk();
            if (chunk.stateOn(member) == State.PRESUMED) {
                unconfirmed.add(chunk);
            }
        }
        return unconfirmed;
    }

    void presume(StoredChunk chunk) {
        chunk.put(replica(State.PRESUMED));
        presumptions.add(new Presumption(chunk, heartbeats + HEARTBEATS_TO_CONFIRM));
    }

    void end() {
        complete();
        current = false;
        ended = true;
    }

    boolean isCurrent() {
        return current;
    }

    boolean hasEnded() {
        return ended;
    }
}
