package quern.master.scheduler;

import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol;
import quern.master.loop.Environment;

/** Works out whether a reduce that cannot fetch, or the node that it fetches from, is at fault. */
final class FetchFailures {
    /** When a node began to say that it cannot reach another, and when it last did. */
    record Complaint(long firstMillis, long lastMillis) {}

    /** How long a reduce retries by itself before it is moved. */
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

    void reported(Attempt reducer, WorkProtocol.ReportFetchFailure report) {
        Worker unreachable = null;
        for (AttemptId output : report.outputs()) {
            Task task = reducer.task.job().task(output);
            if (task == null || task.holder == null || !task.isCommittedBy(output)) {
                continue;
            }
            if (report.gone()) {
                task.job().strikes.add(task.holder, environment.nowMillis());
                condemn(task, task.holder, "Its output on node " + task.holder.id() + " was missing or corrupt.");
            } else {
                unreachable = task.holder;
            }
        }
        if (unreachable != null) {
            judge(reducer, unreachable);
        }
    }

    private void judge(Attempt reducer, Worker source) {
        long now = environment.nowMillis();
        Job job = reducer.task.job();
        source.complaints.values().removeIf(old -> now - old.lastMillis > MEMORY_MILLIS);
        Complaint complaint = source.complaints.merge(
                reducer.worker.id(), new Complaint(now, now), (old, _) -> new Complaint(old.firstMillis, now));
        boolean persists = now - complaint.firstMillis >= RETRY_MILLIS;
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
