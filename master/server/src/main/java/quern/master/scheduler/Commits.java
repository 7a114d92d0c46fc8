package quern.master.scheduler;

import java.util.LinkedHashSet;
import java.util.Set;
import quern.common.error.QuernException;
import quern.common.job.Counters;
import quern.common.job.RunState;
import quern.common.job.StageSpec;
import quern.common.job.TaskFailure;
import quern.common.job.TaskFailure.Blame;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol;
import quern.common.settings.Units;
import quern.master.loop.Environment;

/** Makes the first successful attempt of a task the one that counts. */
final class Commits {
    private static final int MAX_RESTARTS = 16;
    private static final int MAX_COUNTERS = 10_000;

    private final Environment environment;
    private final JobStore store;
    private final JobJournal journal;
    private final Workers workers;
    private final Attempts attempts;
    private final Failures failures;

    Commits(
            Environment environment,
            JobStore store,
            JobJournal journal,
            Workers workers,
            Attempts attempts,
            Failures failures) {
        this.environment = environment;
        this.store = store;
        this.journal = journal;
        this.workers = workers;
        this.attempts = attempts;
        this.failures = failures;
    }

    void succeeded(Attempt attempt, TaskResult result) {
        Task task = attempt.task;
        if (result.written() != null) {
            try {
                store.commit(task.job().id, result.written());
            } catch (QuernException e) {
                store.discard(result.written());
                failures.failed(attempt, new TaskFailure(Blame.NOBODY, e.getMessage(), "", null), false);
                return;
            }
        }
        if (task.commit != null && task.mayBeRead && task.commit.digest() != result.digest()) {
            restartReaders(task);
        }
        Commit commit = new Commit(
                attempt.id,
                attempt.locality,
                result.counters(),
                result.digest(),
                result.counters().getOrDefault(Counters.FETCHED_BYTES, attempt.inputBytes()),
                result.outputBytes(),
                result.broadcast(),
                result.skipped());
        journal.save(task, commit);
        task.stage.commit(task, commit);
        if (task.stage.writesShuffle()) {
            task.stage.hold(task, attempt.worker);
        }
        learnFrom(attempt, commit);
        Tallies.committed(result.counters());
        attempts.end(attempt, RunState.SUCCEEDED, null);
        attempts.killAll(task.running, "Another attempt finished first.");
        checkLimits(attempt, commit);
    }

    private void learnFrom(Attempt attempt, Commit commit) {
        long now = environment.nowMillis();
        long millis = attempt.workedMillis(now);
        Stage stage = attempt.task.stage;
        Job job = stage.job;
        stage.durations.add(millis, commit.inputBytes());
        if (!attempt.cold) {
            stage.warmDurations.add(millis, commit.inputBytes());
        }
        job.warmNodes.add(attempt.worker.id());
        workers.strikes.succeeded(attempt.worker, now);
        job.strikes.succeeded(attempt.worker, now);
        for (Attempt rival : attempt.task.running) {
            if (attempt.backup && !rival.backup) {
                job.strikes.avoidAtOnce(rival.worker, now);
                store.noteSlow(rival.worker.id());
            }
        }
    }

    /** A rerun made other output than the first run, so whatever rests on the first is void. */
    private void restartReaders(Task changed) {
        Job job = changed.job();
        Set<Stage> downstream = new LinkedHashSet<>(changed.stage.readers);
        for (Stage stage : job.stages) {
            if (downstream.contains(stage)) {
                downstream.addAll(stage.readers);
            }
        }
        boolean losesWork = false;
        for (Stage stage : downstream) {
            losesWork |= stage.totals.commits > 0 || !stage.running.isEmpty();
            attempts.killAll(stage.running, "Its input changed when " + changed + " ran again.");
            if (stage.spec.sink() == StageSpec.Sink.FILES) {
                store.clearOutput(job.id);
            }
            stage.startOver(job.nextSerial());
        }
        // No reader is left of the other lost outputs either, so their reruns may differ at no further cost.
        for (Task task : changed.stage.tasks) {
            task.mayBeRead = task.holder != null;
        }
        if (losesWork && ++job.restarts > MAX_RESTARTS) {
            job.fail(
                    Blame.CODE,
                    "The job had to start over " + MAX_RESTARTS + " times, because lost tasks of stage '"
                            + changed.stage.spec.name() + "' gave different output when they ran again."
                            + " Make that stage deterministic, or mend the nodes that keep failing.");
        }
        journal.save(job);
    }

    private static void checkLimits(Attempt attempt, Commit commit) {
        Stage stage = attempt.task.stage;
        Job job = stage.job;
        int mayBeSkipped = job.spec.options().skipBadRecords();
        if (!commit.skipped().isEmpty()
                && job.stages.stream()
                                .mapToLong(each -> each.totals.skippedRecords)
                                .sum()
                        > mayBeSkipped) {
            String message = "The job failed on more than the " + mayBeSkipped
                    + " records that --skip-bad-records allows. Mend the input or the job, or allow more.";
            job.fail(
                    new TaskFailure(Blame.CODE, message, "", commit.skipped().getLast()),
                    attempt.id,
                    attempt.worker.id());
        }
        if (stage.totals.broadcastBytes > WorkProtocol.MAX_BROADCAST_BYTES) {
            job.fail(
                    Blame.CODE,
                    "Stage '" + stage.spec.name() + "' broadcast more than the limit of "
                            + Units.formatSize(WorkProtocol.MAX_BROADCAST_BYTES) + ". Pass the data by shuffle.");
        }
        if (stage.totals.counters.size() > MAX_COUNTERS) {
            job.fail(
                    Blame.CODE,
                    "Stage '" + stage.spec.name() + "' made more than the limit of " + MAX_COUNTERS
                            + " counters. To count by a key from the data, emit that key.");
        }
    }
}
