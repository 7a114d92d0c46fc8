package quern.master.loop;

import java.util.ArrayList;
import java.util.List;
import quern.master.journal.Change;

/** The changes of some events, and the replies that may have seen them. */
public final class Batch {
    private final List<Change> changes = new ArrayList<>();
    private final List<Runnable> replies = new ArrayList<>();

    Batch() {}

    public List<Change> changes() {
        return changes;
    }

    /** Sends the replies. Call it once these changes, and those of every earlier batch, are durable. */
    public void release() {
        replies.forEach(Runnable::run);
    }

    boolean hasReplies() {
        return !replies.isEmpty();
    }

    void hold(Runnable reply) {
        replies.add(reply);
    }
}
