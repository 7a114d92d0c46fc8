package quern.master.scheduler;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.JobSpec;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.job.WorkProtocol;
import quern.master.loop.Environment;

/** The jobs that are under way, and how they end. */
final class Jobs {
    private final Environment environment;
    private final JobStore store;
    private final JobJournal journal;
    private final Workers workers;
    private final Attempts attempts;
    private final Statuses statuses;
    private final Consumer<History.Entry> onEnd;
    private final long spentBytesPerNode;
    private final Map<String, Job> byId = new LinkedHashMap<>();
    private final LinkedHashSet<Job> changed = new LinkedHashSet<>();

    Jobs(
            Environment environment,
            JobStore store,
            JobJournal journal,
            Workers workers,
            Attempts attempts,
            Statuses statuses,
            Consumer<History.Entry> onEnd,
            long spentBytesPerNode) {
        this.environment = environment;
        this.store = store;
        this.journal = journal;
        this.workers = workers;
        this.attempts = attempts;
        this.statuses = statuses;
        this.onEnd = onEnd;
        this.spentBytesPerNode = spentBytesPerNode;
    }

    static QuernException hasEnded(String job) {
        return new QuernException(ErrorCode.CANCELLED, "Job " + job + " has ended.");
    }

    Job add(String id, JobSpec spec, long submittedMillis, int run, JobFiles files) {
        Job job = new Job(id, spec, submittedMillis, run, files, changed::add);
        job.contentMillis = environment.nowMillis();
        byId.put(id, job);
        return job;
    }

    Collection<Job> all() {
        return byId.values();
    }

    @Nullable
    Job find(String id) {
        return byId.get(id);
    }

    Job get(String id) {
        Job job = byId.get(id);
        if (job == null) {
            throw hasEnded(id);
        }
        return job;
    }

    @Nullable
    Attempt running(AttemptId id) {
        Job job = byId.get(id.job());
        return job == null ? null : job.running.get(id);
    }

    @Nullable
    Job nextChanged() {
        return changed.isEmpty() ? null : changed.removeFirst();
    }

    /** Ends the job if it is done or doomed. Otherwise tells whether other stages of it can run than before. */
    boolean review(Job job) {
        if (job.ended) {
            return false;
        }
        if (job.failure == null && job.isComplete()) {
            publish(job);
        }
        if (job.failure != null || job.isComplete()) {
            end(job, job.failure == null ? RunState.SUCCEEDED : RunState.FAILED);
            return false;
        }
        boolean modesChanged = job.reviewStages(environment.nowMillis());
        for (Stage stage : job.stages) {
            if (!stage.wanted) {
                attempts.killAll(stage.running, "Its output was no longer needed.");
            }
        }
        if (modesChanged) {
            releaseSpentOutput(job);
        }
        return modesChanged;
    }

    private void publish(Job job) {
        try {
            store.publish(job.id, job.spec.output(), job.spec.options().force());
        } catch (QuernException e) {
            job.fail(TaskFailure.Blame.INPUT, e.getMessage());
        }
    }

    /** Output that has been read shortens the reruns after a loss, so the newest is kept, up to a size. */
    private void releaseSpentOutput(Job job) {
        long keptBytes = 0;
        for (Stage stage : job.stages.reversed()) {
            if (!stage.writesShuffle()
                    || stage.done() == 0
                    || !stage.readers.stream().allMatch(Jobs::hasRead)) {
                continue;
            }
            keptBytes += stage.totals.outputBytes;
            if (keptBytes > spentBytesPerNode * workers.all().size()) {
                stage.tasks.forEach(stage::loseOutput);
                workersOf(job).forEach(worker -> worker.mailbox.release(new WorkProtocol.StageId(job.id, stage.index)));
            }
        }
    }

    private static boolean hasRead(Stage reader) {
        return !reader.wanted && reader.totals.commits == reader.tasks.size();
    }

    private List<Worker> workersOf(Job job) {
        return workers.all().stream()
                .filter(worker -> worker.outputs.containsKey(job))
                .toList();
    }

    void end(Job job, RunState state) {
        attempts.killAll(job.running.values(), "Its job ended.");
        job.ended = true;
        job.changed();
        byId.remove(job.id);
        for (Worker worker : workersOf(job)) {
            worker.outputs.remove(job);
            worker.mailbox.endJob(job.id);
        }
        store.release(job.id);
        JobStatus status = statuses.of(job, state);
        journal.end(job, status);
        Tallies.ended(status);
        onEnd.accept(new History.Entry(status, job.log));
    }
}
