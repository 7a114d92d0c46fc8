package quern.master.scheduler;

import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.common.job.AttemptInfo;
import quern.common.job.Counters;
import quern.common.job.Locality;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.job.WorkProtocol;

/** A task running on a worker, and how it is getting on. */
final class Attempt {
    /** The longest that a healthy but busy node is expected to take to start a runner. */
    private static final long MAX_START_MILLIS = 10_000;

    final AttemptId id;
    final Task task;
    final Worker worker;
    final Locality locality;
    final boolean backup;
    final boolean alone;

    /** Whether it is among the job's first on its node, which take longer than the rest. */
    final boolean cold;

    final long startMillis;

    /** Its place in its job's {@link AttemptLog}. */
    int logIndex;

    private long inputBytes;
    private boolean fetching;
    private long begunMillis;
    private double fraction;
    private long movedMillis;

    private double firstFraction;
    private long firstMovedMillis;

    Attempt(AttemptId id, Task task, Worker worker, boolean backup, long nowMillis) {
        this.id = id;
        this.task = task;
        this.worker = worker;
        this.locality =
                task.split == null ? Locality.REMOTE : task.job().files.inputs.locality(task.split, worker.node);
        this.backup = backup;
        this.alone = task.alone;
        this.cold = !task.job().warmNodes.contains(worker.id());
        this.startMillis = nowMillis;
        this.begunMillis = nowMillis;
        this.inputBytes = task.split == null ? 0 : task.split.bytes();
        this.fetching = task.split == null;
    }

    void progress(WorkProtocol.Progress progress, long nowMillis) {
        if (progress.starting()) {
            begunMillis = Math.min(nowMillis, startMillis + MAX_START_MILLIS);
            return;
        }
        if (task.split == null) {
            fetching = progress.fetching();
            inputBytes = Math.max(inputBytes, progress.fetchedBytes());
        }
        if (progress.fraction() > fraction) {
            fraction = Math.min(1, progress.fraction());
            movedMillis = nowMillis;
            if (firstFraction == 0 || firstMovedMillis < workingSinceMillis()) {
                firstFraction = fraction;
                firstMovedMillis = nowMillis;
            }
        }
    }

    double fraction() {
        return fraction;
    }

    long inputBytes() {
        return inputBytes;
    }

    /** Whether it is a reduce that holds a slot while the output that it lacks has yet to be made. */
    boolean isStarved() {
        return fetching && task.stage.mode != Stage.Mode.READY;
    }

    /** Its time counts from when it had a runner and all its input existed. */
    private long workingSinceMillis() {
        return Math.max(begunMillis, task.stage.readyMillis);
    }

    long workedMillis(long nowMillis) {
        return nowMillis - workingSinceMillis();
    }

    boolean hasPace() {
        return fraction > firstFraction && firstMovedMillis >= workingSinceMillis();
    }

    long stalledMillis(long nowMillis) {
        return nowMillis - Math.max(movedMillis, workingSinceMillis());
    }

    /** Going by its pace; but one that has stood still for a while is expected to need as long again. */
    long millisLeft(long nowMillis) {
        if (!hasPace()) {
            return stalledMillis(nowMillis);
        }
        // A slow start spoils the first of these and a slow phase the second, so the better one is believed.
        double overall = (movedMillis - workingSinceMillis()) / fraction;
        double sinceFirstSign = (movedMillis - firstMovedMillis) / (fraction - firstFraction);
        return Math.max(stalledMillis(nowMillis), (long) ((1 - fraction) * Math.min(overall, sinceFirstSign)));
    }

    AttemptInfo info(RunState state, @Nullable TaskFailure failure, long nowMillis) {
        AttemptInfo.Kind kind = task.split == null ? AttemptInfo.Kind.REDUCE : AttemptInfo.Kind.MAP;
        AttemptInfo.Work work = work(nowMillis);
        return new AttemptInfo(
                id, kind, worker.id(), locality, backup, state, startMillis, nowMillis - startMillis, failure, work);
    }

    private AttemptInfo.Work work(long nowMillis) {
        long waited = (isStarved() ? nowMillis : workingSinceMillis()) - startMillis;
        Commit commit = task.commit;
        return commit != null && commit.attempt().equals(id)
                ? new AttemptInfo.Work(commit.inputBytes(), commit.counters().getOrDefault(Counters.SPILLS, 0L), waited)
                : new AttemptInfo.Work(inputBytes, 0, waited);
    }
}
