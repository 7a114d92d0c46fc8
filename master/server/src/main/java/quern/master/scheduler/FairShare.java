package quern.master.scheduler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quern.master.loop.Environment;

/** Decides whose task gets a slot: the job that holds the fewest has the first pick. */
final class FairShare {
    /** A slot taken from one attempt for another task. */
    record Preemption(Attempt victim, Task task) {}

    private static final Comparator<Job> NEEDIEST_FIRST =
            Comparator.<Job>comparingInt(job -> job.running.size()).thenComparingLong(job -> job.turn);

    /** How long a reduce that only waits keeps its slot from another job. */
    private static final long STARVED_GRACE_MILLIS = 2000;

    private final Environment environment;
    private final Jobs jobs;
    private final Workers workers;
    private final Placement placement;
    private final long maxWaitMillis;
    private long turns;

    FairShare(Environment environment, Jobs jobs, Workers workers, Placement placement, Duration maxWait) {
        this.environment = environment;
        this.jobs = jobs;
        this.workers = workers;
        this.placement = placement;
        this.maxWaitMillis = maxWait.toMillis();
    }

    /** The task for a free slot. A reduce that would only wait for maps gets one that nothing else can use. */
    @Nullable
    Task choose(Worker worker) {
        List<Job> order = order(worker, _ -> true);
        Task task = chooseUrgent(order, worker);
        return task != null ? task : first(order, Stage.Mode.EARLY, stage -> placement.choose(stage, worker));
    }

    void served(Job job) {
        job.turn = ++turns;
    }

    private List<Job> order(Worker worker, Predicate<Job> test) {
        List<Job> order = new ArrayList<>();
        for (Job job : jobs.all()) {
            if (test.test(job) && workers.suits(worker, job)) {
                order.add(job);
            }
        }
        order.sort(NEEDIEST_FIRST);
        return order;
    }

    private @Nullable Task chooseUrgent(List<Job> order, Worker worker) {
        Task task = first(order, Stage.Mode.READY, stage -> placement.choose(stage, worker));
        return task != null ? task : first(order, Stage.Mode.READY, stage -> Backups.choose(stage, worker));
    }

    private interface Chooser {
        @Nullable
        Task choose(Stage stage);
    }

    private static @Nullable Task first(List<Job> order, Stage.Mode mode, Chooser chooser) {
        for (Job job : order) {
            for (Stage stage : job.stages) {
                Task task = stage.mode == mode ? chooser.choose(stage) : null;
                if (task != null) {
                    return task;
                }
            }
        }
        return null;
    }

    /** Notes which jobs are going without. */
    void tick() {
        for (Job job : jobs.all()) {
            if (!job.running.isEmpty() || !job.wantsSlot()) {
                job.contentMillis = environment.nowMillis();
            }
        }
    }

    /** Whether {@link #preempt} could find anything. Mostly it cannot, and the busy workers need not be looked at. */
    boolean mayPreempt() {
        List<Stage> stages =
                jobs.all().stream().flatMap(job -> job.stages.stream()).toList();
        boolean reducesWait =
                stages.stream().anyMatch(stage -> stage.mode != Stage.Mode.READY && !stage.running.isEmpty());
        return jobs.all().stream().anyMatch(this::isOverdue)
                || (reducesWait && stages.stream().anyMatch(stage -> stage.wantsSlot() || !stage.stragglers.isEmpty()));
    }

    private boolean isOverdue(Job job) {
        return job.running.isEmpty() && environment.nowMillis() - job.contentMillis >= maxWaitMillis;
    }

    /** A better use for one of a full worker's slots, if there is one. The youngest attempts give way first. */
    @Nullable
    Preemption preempt(Worker worker) {
        for (Attempt victim : worker.running.reversed()) {
            Task task = chooseUrgent(order(worker, job -> yields(victim, job)), worker);
            if (task != null) {
                return new Preemption(victim, task);
            }
        }
        return null;
    }

    private boolean yields(Attempt victim, Job claimant) {
        long now = environment.nowMillis();
        Job owner = victim.task.job();
        if (victim.isStarved()) {
            return claimant == owner
                    || (claimant.running.size() < owner.running.size()
                            && now - victim.startMillis >= STARVED_GRACE_MILLIS);
        }
        // A job without backups has tasks that must not run twice.
        return isOverdue(claimant)
                && owner.running.size() > 1
                && owner.spec.options().backups();
    }
}
