package quern.master.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol.Enlist;
import quern.master.loop.Environment;

/** What happens to tasks when a worker comes, comes back or goes. */
final class Membership {
    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    private final Environment environment;
    private final Workers workers;
    private final Roster roster;
    private final Jobs jobs;

    private final Attempts attempts;
    private final Failures failures;

    Membership(
            Environment environment, Workers workers, Roster roster, Jobs jobs, Attempts attempts, Failures failures) {

        this.environment = environment;
        this.workers = workers;
        this.roster = roster;
        this.jobs = jobs;

        this.attempts = attempts;
        this.failures = failures;
    }

    /** Squares what the worker says that it has with what the master believes. */
    void enlist(Enlist enlist, long connection) {
        Worker known = workers.find(enlist.node().id());
        if (known != null && known.incarnation != enlist.incarnation()) {
            lose(known, "restarted");
            known = null;
        }
        Worker worker = known != null ? known : workers.add(enlist);
        worker.connection = connection;
        worker.heardMillis = environment.nowMillis();
        worker.mailbox.reopen();
        roster.add(worker);

        Set<AttemptId> has = new HashSet<>(enlist.running());
        has.addAll(enlist.outputs());
        dropWork(worker, has, "Node " + worker.id() + " no longer had it.");
        enlist.outputs().forEach(output -> reclaimOutput(worker, output));
        for (AttemptId attempt : enlist.running()) {
            if (!reclaimOutput(worker, attempt) && !adopt(worker, attempt)) {
                worker.mailbox.kill(attempt);
            }
        }
    }

    /** Tells whether the attempt is one that was committed. Its report's answer may have been lost. */
    private boolean reclaimOutput(Worker worker, AttemptId attempt) {
        Job job = jobs.find(attempt.job());
        if (job == null) {
            worker.mailbox.endJob(attempt.job());
            return false;
        }
        worker.outputs.putIfAbsent(job, new ArrayList<>());
        Task task = job.task(attempt);
        if (task == null || !task.isCommittedBy(attempt)) {
            return false;
        }
        if (task.state != Task.State.DONE) {
            task.stage.hold(task, worker);
            attempts.killAll(task.running, "The output that it was to replace came back.");
        }
        return true;
    }

    /** Lets an attempt go on that this master knows of, or that was started before it restarted and still counts. */
    private boolean adopt(Worker worker, AttemptId attempt) {
        Job job = jobs.find(attempt.job());
        Task task = job == null ? null : job.task(attempt);
        if (job == null || task == null) {
            return false;
        }
        if (job.isFromEarlierRun(attempt)
                && attempt.serial() >= task.stage.fence
                && task.state != Task.State.DONE
                && job.accountedFor.add(attempt.serial())) {
            attempts.track(attempt, task, worker);
        }
        return job.running.containsKey(attempt);
    }

    void lose(Worker worker, String cause) {
        LOG.info("Node {} {}, so its tasks will run elsewhere.", worker.id(), cause);
        workers.remove(worker);
        roster.remove(worker.id());
        dropWork(worker, Set.of(), "Node " + worker.id() + " " + cause + ".");
    }

    private void dropWork(Worker worker, Set<AttemptId> kept, String reason) {
        for (Attempt attempt : List.copyOf(worker.running)) {
            if (!kept.contains(attempt.id)) {
                failures.abandon(attempt, reason);
            }
        }
        for (Job job : worker.outputs.keySet()) {
            for (Task task : worker.held(job)) {
                if (!kept.contains(requireNonNull(task.commit).attempt())) {
                    task.stage.loseOutput(task);
                }
            }
        }
    }
}
