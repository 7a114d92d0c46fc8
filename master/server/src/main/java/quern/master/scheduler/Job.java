package quern.master.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.JobSpec;
import quern.common.job.JobStatus;
import quern.common.job.TaskFailure;
import quern.master.splits.Split;

/** A job that has not ended. */
final class Job {
    /** What planning decided, and under which keys its splits are journaled. This is a stored format. */
    record Plan(int reducers, int run, int pages) {}

    /** Serials count up from the run's number, shifted this far. */
    private static final int RUN_SHIFT = 32;

    final String id;
    final JobSpec spec;
    final long submittedMillis;
    final JobFiles files;

    /** How many times the master has restarted under it. */
    final int run;

    /** Empty until it is planned. */
    final List<Stage> stages = new ArrayList<>();

    final AttemptLog log = new AttemptLog();
    final Map<AttemptId, Attempt> running = new LinkedHashMap<>();

    /** The serials of earlier runs' attempts that have ended or been adopted. */
    final Set<Long> accountedFor = new HashSet<>();

    /** The nodes that keep failing its tasks, or are slow at them. */
    final Strikes strikes = new Strikes();

    /** The nodes on which one of its attempts has succeeded. */
    final Set<String> warmNodes = new HashSet<>();

    @Nullable
    Plan plan;

    /** Why it is about to fail. */
    JobStatus.@Nullable Failure failure;

    /** An input of which a chunk has no replica, and since when that has held a task up. */
    @Nullable
    String unreadable;

    long unreadableSinceMillis;

    /** How often work was thrown away because a rerun's output differed. */
    int restarts;

    /** When it last held a slot, or had no use for one. */
    long contentMillis;

    /** Orders jobs by when they were last given a slot. */
    long turn;

    boolean ended;

    private final Consumer<Job> onChange;
    private long nextSerial;

    Job(String id, JobSpec spec, long submittedMillis, int run, JobFiles files, Consumer<Job> onChange) {
        this.id = id;
        this.spec = spec;
        this.submittedMillis = submittedMillis;
        this.run = run;
        this.files = files;
        this.onChange = onChange;
        this.nextSerial = (long) run << RUN_SHIFT;
    }

    /** Makes the stages, given the splits of each that reads files. */
    void planned(Plan decided, IntFunction<List<Split>> splits) {
        plan = decided;
        for (int i = 0; i < spec.stages().size(); i++) {
            stages.add(new Stage(this, i, splits.apply(i)));
        }
        changed();
    }

    int reducers() {
        return requireNonNull(plan).reducers;
    }

    /** Asks for a review once the current change is complete. */
    void changed() {
        onChange.accept(this);
    }

    /** Dooms the job. The first cause is the one that is reported. */
    void fail(TaskFailure cause, @Nullable AttemptId attempt, @Nullable String node) {
        if (failure == null) {
            failure = new JobStatus.Failure(cause, attempt, node);
            changed();
        }
    }

    void fail(TaskFailure.Blame blame, String message) {
        fail(new TaskFailure(blame, message, "", null), null, null);
    }

    long takeSerial() {
        return nextSerial++;
    }

    long nextSerial() {
        return nextSerial;
    }

    boolean isFromEarlierRun(AttemptId attempt) {
        return attempt.serial() >>> RUN_SHIFT < run;
    }

    /** The stage that a request names. */
    Stage stage(int index) {
        if (index < 0 || index >= stages.size()) {
            throw new QuernException(ErrorCode.INVALID, "Job " + id + " has no stage " + index + ".");
        }
        return stages.get(index);
    }

    @Nullable
    Task task(AttemptId attempt) {
        if (attempt.stage() < 0 || attempt.stage() >= stages.size()) {
            return null;
        }
        List<Task> tasks = stages.get(attempt.stage()).tasks;
        return attempt.task() >= 0 && attempt.task() < tasks.size() ? tasks.get(attempt.task()) : null;
    }

    /** Works out which stages are needed and which can run, and tells whether that changed for any. */
    boolean reviewStages(long nowMillis) {
        for (Stage stage : stages.reversed()) {
            stage.wanted = !stage.isComplete()
                    && (stage == stages.getLast() || stage.readers.stream().anyMatch(reader -> reader.wanted));
        }
        boolean changed = false;
        for (Stage stage : stages) {
            Stage.Mode due = stage.dueMode();
            if (due != stage.mode) {
                stage.mode = due;
                stage.readyMillis = nowMillis;
                changed = true;
            }
        }
        return changed;
    }

    boolean wantsSlot() {
        return stages.stream().anyMatch(Stage::wantsSlot);
    }

    boolean isComplete() {
        return !stages.isEmpty() && stages.getLast().isComplete();
    }
}
