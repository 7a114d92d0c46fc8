package quern.master.scheduler;

import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol;
import quern.master.loop.Environment;

/** Works out whether a reduce that cannot fetch, or the node that it fetches from, is at fault. */
final class FetchFailures {

    /** How long a reduce may stand still, retrying by itself, before it is moved. */
    private static final long RETRY_MILLIS = 2000;

    private static final long MEMORY_MILLIS = 30_000;

    private final Environment environment;

    private final Workers workers;
    private final Failures failures;

    FetchFailures(Environment environment, Workers workers, Failures failures) {

        this.environment = environment;
        this.workers = workers;
        this.failures = failures;
    }

    /** Word that an output is gone is believed even from a reduce whose worker has yet to enlist again. */
    void reported(Job job, WorkProtocol.ReportFetchFailure report) {
        Worker unreachable = null;
        for (AttemptId output : report.outputs()) {
            Task task = job.task(output);
            if (task == null || task.holder == null || !task.isCommittedBy(output)) {
                continue;
            }
            if (report.gone()) {
                job.strikes.add(task.holder, environment.nowMillis());
                condemn(task, task.holder, "Its output on node " + task.holder.id() + " was missing or corrupt.");
            } else {
                unreachable = task.holder;
            }
        }
        Attempt reducer = job.running.get(report.reducer());
        if (unreachable != null && reducer != null) {
            judge(reducer, unreachable);
        }
    }

    private void judge(Attempt reducer, Worker source) {
        long now = environment.nowMillis();
        Job job = reducer.task.job();
        source.complaints.values().removeIf(millis -> now - millis > MEMORY_MILLIS);
        source.complaints.put(reducer.worker.id(), now);
        boolean persists = reducer.stalledMillis(now) >= RETRY_MILLIS;
        boolean movedBefore = !reducer.task.failedOn.isEmpty();
        String reason = "Node " + reducer.worker.id() + " could not fetch from node " + source.id() + ".";
        if (source.complaints.size() > 1 || workers.isFading(source) || (persists && movedBefore)) {
            job.strikes.avoidAtOnce(source, now);
            source.held(job).forEach(task -> condemn(task, source, reason));
        } else if (persists) {
            job.strikes.avoidAtOnce(reducer.worker, now);
            reducer.task.recordFailureOn(reducer.worker, now);
            failures.abandon(reducer, reason);
        }
    }

    private void condemn(Task task, Worker holder, String reason) {
        task.stage.loseOutput(task);
        failures.countMishap(task, holder, reason);
    }
}
