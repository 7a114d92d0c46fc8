package quern.master.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.master.splits.Split;

/** One split or one partition of a stage. Its stage keeps {@link #state} in step with the other fields. */
final class Task {
    enum State {
        WAITING,
        RUNNING,
        DONE
    }

    final Stage stage;
    final int index;

    /** What it reads if it is a map. */
    final @Nullable Split split;

    final List<Attempt> running = new ArrayList<>(0);
    State state = State.WAITING;

    @Nullable
    Commit commit;

    /** The worker that has the committed shuffle output. */
    @Nullable
    Worker holder;

    /** The output's place in its stage's announcements. */
    int announcement;

    /** Whether a reduce that still counts may have read the committed output. */
    boolean mayBeRead;

    /** The nodes that held its split when it joined the queue; null while it is not in the queue's index. */
    @Nullable
    List<TaskQueue.Home> homes;

    /** Failures that count against it. */
    int failures;

    /** Attempts and outputs lost through no fault of its own. */
    int mishaps;

    /** Whether it was in a runner that died. */
    boolean alone;

    /** The nodes on which it went wrong, and when that last happened. */
    List<String> failedOn = List.of();

    long failedMillis;

    /** It is not to start before this time. */
    long notBeforeMillis;

    Task(Stage stage, int index, @Nullable Split split) {
        this.stage = stage;
        this.index = index;
        this.split = split;
    }

    Job job() {
        return stage.job;
    }

    boolean isCommittedBy(AttemptId attempt) {
        return commit != null && commit.attempt().equals(attempt);
    }

    void recordFailureOn(Worker worker, long nowMillis) {
        failedOn = Stream.concat(failedOn.stream(), Stream.of(worker.id()))
                .distinct()
                .toList();
        failedMillis = nowMillis;
    }

    @Override
    public String toString() {
        return "task " + index + " of stage '" + stage.spec.name() + "'";
    }
}
