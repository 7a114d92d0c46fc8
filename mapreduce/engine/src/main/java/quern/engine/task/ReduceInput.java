package quern.engine.task;

import java.io.Closeable;
import java.io.IOException;
import quern.engine.run.Cursor;
import quern.engine.shuffle.Inbox;

/** A reduce's partition, fetched whole and then merged. */
final class ReduceInput implements Closeable {
    private final Attempt attempt;
    private final Inbox inbox;
    private double totalBytes = -1;
    private long mergedBytes;

    ReduceInput(Attempt attempt, long budgetBytes) {
        this.attempt = attempt;
        this.inbox = new Inbox(attempt.workspace, budgetBytes);
    }

    /** The pairs of one of the stage's shuffles, in order. */
    Cursor side(int side, boolean byValueToo) {
        return Attempt.outside(() -> {
            if (totalBytes < 0) {
                attempt.environment.fetchShuffle(inbox);
                totalBytes = (double) inbox.bytes();
            }
            return inbox.merge(attempt.stage.sides().get(side), byValueToo, this::merged);
        });
    }

    private void merged(int bytes) {
        mergedBytes += bytes;
        attempt.progress(Math.min(1, mergedBytes / totalBytes));
    }

    @Override
    public void close() throws IOException {
        inbox.close();
    }
}
