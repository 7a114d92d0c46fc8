package quern.master.scheduler;

import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import quern.common.job.TaskFailure;
import quern.common.settings.Units;
import quern.master.loop.Environment;

/**
 * Works out what follows from each event: jobs that end, stages that can start, slots to fill and orders to send. It
 * does a bounded amount at a time, and leaves the rest to an event of its own.
 */
final class Dispatcher {
    private static final int OFFERS_PER_EVENT = 200;
    private static final int RANGES_PER_EVENT = 4000;
    private static final long UNREADABLE_RETRY_MILLIS = 250;

    private final Environment environment;
    private final Jobs jobs;
    private final Workers workers;
    private final Attempts attempts;
    private final FairShare fairShare;
    private final Offers offers;
    private final ShuffleFeed feed;
    private final Roster roster;
    private final Duration inputWait;
    private final Set<Stage> toIndex = new LinkedHashSet<>();
    private boolean continuing;

    Dispatcher(
            Environment environment,
            Jobs jobs,
            Workers workers,
            Attempts attempts,
            FairShare fairShare,
            Offers offers,
            ShuffleFeed feed,
            Roster roster,
            Duration inputWait) {
        this.environment = environment;
        this.jobs = jobs;
        this.workers = workers;
        this.attempts = attempts;
        this.fairShare = fairShare;
        this.offers = offers;
        this.feed = feed;
        this.roster = roster;
        this.inputWait = inputWait;
    }

    /** Call at the end of every event that may have changed something. */
    void settle() {
        reviewJobs();
        boolean filled = !roster.isComplete() || (index() && fillSlots());
        boolean sent = workers.flush(2 * OFFERS_PER_EVENT);
        boolean announced = feed.flush();
        if (!(filled && sent && announced) && !continuing) {
            continuing = true;
            environment.later(() -> {
                continuing = false;
                settle();
            });
        }
    }

    private void reviewJobs() {
        for (Job job = jobs.nextChanged(); job != null; job = jobs.nextChanged()) {
            if (jobs.review(job)) {
                offers.offerAll(workers.all());
            }
            feed.wake(job);
            for (Stage stage : job.stages) {
                if (stage.mode != Stage.Mode.IDLE && stage.queue.hasArrivals(environment.nowMillis())) {
                    toIndex.add(stage);
                }
            }
        }
    }

    /** Indexes some of the tasks that have begun to wait, and tells whether free slots can be filled now. */
    private boolean index() {
        long now = environment.nowMillis();
        for (Iterator<Stage> stages = toIndex.iterator(); stages.hasNext(); ) {
            Stage stage = stages.next();
            if (!stage.job.ended) {
                stage.queue.index(RANGES_PER_EVENT, now);
                if (stage.queue.hasArrivals(now)) {
                    return false;
                }
                offers.offerAll(workers.all());
            }
            stages.remove();
        }
        return true;
    }

    /** Gives each worker one task in turn, which spreads a small job over the nodes. Tells whether all had a turn. */
    private boolean fillSlots() {
        for (int i = 0; i < OFFERS_PER_EVENT; i++) {
            Worker worker = offers.nextFree();
            if (worker != null) {
                offer(worker);
            } else if ((worker = offers.nextFull()) != null) {
                preempt(worker);
            } else {
                return true;
            }
            reviewJobs();
            if (!index()) {
                return false;
            }
        }
        return false;
    }

    private void offer(Worker worker) {
        Task task = worker.hasFreeSlot() && worker.mailbox.isOpen() ? fairShare.choose(worker) : null;
        if (task != null) {
            if (isReadable(task)) {
                start(task, worker);
            }
            offers.offer(worker);
        }
    }

    private void preempt(Worker worker) {
        FairShare.Preemption better =
                !worker.hasFreeSlot() && worker.mailbox.isOpen() ? fairShare.preempt(worker) : null;
        if (better != null && isReadable(better.task())) {
            attempts.kill(better.victim(), "It gave its slot to a task that needed it more.");
            start(better.task(), worker);
        }
    }

    private void start(Task task, Worker worker) {
        attempts.start(task, worker);
        fairShare.served(task.job());
    }

    /** Sets a map aside while a chunk of its input has no replica, since the node that has one may come back. */
    private boolean isReadable(Task task) {
        Job job = task.job();
        String path = task.split == null ? null : job.files.inputs.unreadable(task.split);
        if (path == null) {
            job.unreadable = null;
            return true;
        }
        long now = environment.nowMillis();
        if (job.unreadable == null) {
            job.unreadableSinceMillis = now;
        } else if (now - job.unreadableSinceMillis > inputWait.toMillis()) {
            job.fail(
                    TaskFailure.Blame.INPUT,
                    "No live node has had a good replica of part of " + path + " for " + Units.formatDuration(inputWait)
                            + ". Start the nodes that are down, or run fsck.");
        }
        job.unreadable = path;
        task.stage.stragglers.removeAll(task.running);
        task.stage.queue.postpone(task, now + UNREADABLE_RETRY_MILLIS);
        job.changed();
        return false;
    }
}
