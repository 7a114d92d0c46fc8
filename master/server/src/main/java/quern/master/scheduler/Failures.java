package quern.master.scheduler;

import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.job.TaskFailure.Blame;
import quern.master.loop.Environment;

/** Decides who pays for an attempt that went wrong, and when a job has had enough. */
final class Failures {
    /** Even failures that are nobody's fault must end. */
    private static final int MAX_MISHAPS = 32;

    /** Trouble with a disk or the network may pass, so each retry after the first waits this much longer. */
    private static final long BACKOFF_MILLIS = 2000;

    private final Environment environment;
    private final Workers workers;
    private final Attempts attempts;
    private final int maxFailures;

    Failures(Environment environment, Workers workers, Attempts attempts, int maxFailures) {
        this.environment = environment;
        this.workers = workers;
        this.attempts = attempts;
        this.maxFailures = maxFailures;
    }

    void failed(Attempt attempt, TaskFailure failure, boolean runnerDied) {
        Task task = attempt.task;
        Job job = task.job();
        long now = environment.nowMillis();
        attempts.end(attempt, RunState.FAILED, failure);
        task.alone |= runnerDied;
        if (failure.blame() == Blame.NOBODY && !(runnerDied && attempt.alone)) {
            countMishap(task, attempt.worker, failure.message());
            return;
        }
        task.recordFailureOn(attempt.worker, now);
        job.strikes.add(attempt.worker, now);
        if (failure.blame() == Blame.NODE) {
            workers.strikes.add(attempt.worker, now);
            task.notBeforeMillis = now + task.failures * BACKOFF_MILLIS;
        }
        task.failures += failure.blame() == Blame.HANG ? Math.ceilDiv(maxFailures, 2) : 1;
        if (task.failures >= maxFailures || failure.blame() == Blame.INPUT) {
            job.fail(failure, attempt.id, attempt.worker.id());
        }
    }

    /** Stops an attempt that cannot finish where it is, at no charge to its task. */
    void abandon(Attempt attempt, String reason) {
        attempts.kill(attempt, reason);
        countMishap(attempt.task, attempt.worker, reason);
    }

    void countMishap(Task task, Worker worker, String reason) {
        if (++task.mishaps > MAX_MISHAPS) {
            String message = "Gave up on " + task + " after losing its work " + MAX_MISHAPS + " times. " + reason;
            task.job().fail(new TaskFailure(Blame.NODE, message, "", null), null, worker.id());
        }
    }
}
