package quern.master.replica;

import quern.master.membership.Member;

/** A node's copy of some chunk. There is one object for each inventory and state, shared by all such copies. */
public record Replica(Inventory inventory, State state) {
    public enum State {
        /** The node is in the pipeline of a chunk that is still being written. */
        EXPECTED,
        /** The writer says that the node sealed it; the node has not said so yet. */
        PRESUMED,
        GOOD,
        CORRUPT,
        CLONING,
        DELETING
    }

    public Member member() {
        return inventory.member();
    }

    /** Whether it is believed to hold the right bytes, wherever its node is. */
    public boolean isSound() {
        return state == State.GOOD || state == State.PRESUMED;
    }

    public boolean isReadable() {
        return isSound() && member().isPresent();
    }

    /** Whether another copy may be deleted on the strength of this one. */
    public boolean isConfirmed() {
        return state == State.GOOD && inventory.isCurrent() && member().isPresent() && member().isServing();
    }

    /** Orders end with their session; what a node held stands until it has listed its replicas again. */
    boolean isVoid() {
        return inventory.hasEnded() || (!inventory.isCurrent() && (state == State.CLONING || state == State.DELETING));
    }
}
