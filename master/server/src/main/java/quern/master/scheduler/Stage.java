package quern.master.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import quern.common.job.StageSpec;
import quern.common.job.WorkProtocol.OutputLocation;
import quern.master.splits.Split;

/** The tasks of one stage of a job, and every change to their states. */
final class Stage {
    enum Mode {
        /** Nothing needs its tasks, or what they read is far from ready. */
        IDLE,
        /** Every task that it reads has a slot, so its reduces may start fetching. */
        EARLY,
        /** All that it reads is there. */
        READY
    }

    final Job job;
    final int index;
    final StageSpec spec;
    final List<Task> tasks;
    final List<Stage> shuffles;
    final List<Stage> broadcasts;
    final List<Stage> readers = new ArrayList<>();
    final Set<Attempt> running = new LinkedHashSet<>();
    final TaskQueue queue = new TaskQueue();

    final Announcements announcements = new Announcements();

    final Durations durations = new Durations();

    /** Of the attempts that were not cold. */
    final Durations warmDurations = new Durations();

    /** Attempts that deserve a backup, the one with the longest time left first. */
    final Deque<Attempt> stragglers = new ArrayDeque<>();

    Totals totals = new Totals();
    Mode mode = Mode.IDLE;

    /** Whether the job needs tasks of it that are not done. */
    boolean wanted;

    /** When it last became ready, and when it last started a task. */
    long readyMillis;

    long startedMillis;

    /** Attempts with a lower serial may have read output that has since changed. They count for nothing. */
    long fence;

    private int waiting;
    private int done;

    /** A stage of maps has splits; any other has a task for each partition of the stages that it reads. */
    Stage(Job job, int index, List<Split> splits) {
        this.job = job;
        this.index = index;
        this.spec = job.spec.stages().get(index);
        this.shuffles = spec.shuffles().stream().map(job.stages::get).toList();
        this.broadcasts = spec.broadcasts().stream().map(job.stages::get).toList();
        this.waiting = isMap() ? splits.size() : shuffles.getFirst().partitions();
        this.tasks = new ArrayList<>(waiting);
        for (int i = 0; i < waiting; i++) {
            tasks.add(new Task(this, i, isMap() ? splits.get(i) : null));
        }
        tasks.forEach(queue::add);
        shuffles.forEach(source -> source.readers.add(this));
        broadcasts.forEach(source -> source.readers.add(this));
    }

    boolean isMap() {
        return shuffles.isEmpty();
    }

    boolean writesShuffle() {
        return spec.sink() == StageSpec.Sink.SHUFFLE;
    }

    int partitions() {
        if (!writesShuffle()) {
            return 0;
        }
        return spec.partitions() > 0 ? spec.partitions() : job.reducers();
    }

    int waiting() {
        return waiting;
    }

    int done() {
        return done;
    }

    /** Whether it has a task that could run in full if it had a slot. */
    boolean wantsSlot() {
        return mode == Mode.READY && waiting > 0;
    }

    boolean isComplete() {
        return done == tasks.size();
    }

    void add(Attempt attempt) {
        running.add(attempt);
        attempt.task.running.add(attempt);
        startedMillis = attempt.startMillis;
        refresh(attempt.task);
    }

    void remove(Attempt attempt) {
        running.remove(attempt);
        attempt.task.running.remove(attempt);
        refresh(attempt.task);
    }

    void commit(Task task, Commit commit) {
        if (task.commit != null) {
            totals.remove(task.commit);
        }
        totals.add(commit);
        task.commit = commit;
        task.mayBeRead = true;
        refresh(task);
    }

    /** Records that the worker has the task's committed output. */
    void hold(Task task, Worker worker) {
        task.holder = worker;
        task.mayBeRead = true;
        task.announcement =
                announcements.add(new OutputLocation(requireNonNull(task.commit).attempt(), worker.node));
        worker.outputsOf(job).add(task);
        refresh(task);
    }

    void loseOutput(Task task) {
        if (task.holder != null) {
            task.holder = null;
            announcements.withdraw(task.announcement);
            refresh(task);
        }
    }

    /** Voids all that its tasks have done. Their attempts must have been stopped. */
    void startOver(long newFence) {
        fence = newFence;
        totals = new Totals();
        for (Task task : tasks) {
            task.commit = null;
            loseOutput(task);
            refresh(task);
        }
    }

    private void refresh(Task task) {
        Task.State state;
        if (task.commit != null && (task.holder != null || !writesShuffle())) {
            state = Task.State.DONE;
        } else {
            state = task.running.isEmpty() ? Task.State.WAITING : Task.State.RUNNING;
        }
        if (state == task.state) {
            return;
        }
        count(task.state, -1);
        count(state, 1);
        task.state = state;
        if (state == Task.State.WAITING) {
            queue.add(task);
        } else {
            queue.remove(task);
        }
        job.changed();
    }

    private void count(Task.State state, int change) {
        waiting += state == Task.State.WAITING ? change : 0;
        done += state == Task.State.DONE ? change : 0;
    }

    /** The mode that the stages before it allow. */
    Mode dueMode() {
        if (!wanted || !broadcasts.stream().allMatch(Stage::isComplete)) {
            return Mode.IDLE;
        }
        Mode due = Mode.READY;
        for (Stage source : shuffles) {
            if (!source.isComplete()) {
                if (source.mode != Mode.READY || source.waiting > 0) {
                    return Mode.IDLE;
                }
                due = Mode.EARLY;
            }
        }
        return due;
    }
}
