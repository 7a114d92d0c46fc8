package quern.master.scheduler;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quern.master.loop.Environment;
import quern.master.scheduler.TaskQueue.Home;

/**
 * Chooses which of a stage's waiting tasks a worker gets. A map goes to a node that holds its input, else to that
 * node's rack, else anywhere; it waits only for a holder that should be free soon.
 */
final class Placement {
    /** For how long a retry holds out for a node on which it has not failed. */
    private static final long NEW_NODE_WAIT_MILLIS = 5000;

    /** How fast a map is taken to read until one has been timed. */
    private static final long ASSUMED_BYTES_PER_MILLI = 100_000;

    /** Estimates can be wrong, so no stage stands still for more than this many times its patience. */
    private static final int MAX_PATIENCES = 4;

    private final Environment environment;
    private final Workers workers;
    private final long localityWaitMillis;

    Placement(Environment environment, Workers workers, Duration localityWait) {
        this.environment = environment;
        this.workers = workers;
        this.localityWaitMillis = localityWait.toMillis();
    }

    @Nullable
    Task choose(Stage stage, Worker worker) {
        TaskQueue queue = stage.queue;
        if (stage.waiting() == 0 || queue.hasArrivals(environment.nowMillis())) {
            return null;
        }
        // Retries go first and wait for no holder, so that a doomed job fails soon.
        Task task = first(queue.retries(), worker, _ -> true);
        if (task == null) {
            task = hardestToPlace(queue.onNode(worker.id()), worker);
        }
        if (task == null) {
            task = first(queue.inRack(worker.node.rack()), worker, each -> !awaitsHolder(each));
        }
        if (task == null) {
            task = first(queue.anywhere(), worker, each -> !awaitsHolder(each) && !awaitsRack(each, worker));
        }
        return task;
    }

    private @Nullable Task first(List<Task> tasks, Worker worker, Predicate<Task> test) {
        for (Task task : tasks) {
            if (mayRun(task, worker) && test.test(task)) {
                return task;
            }
        }
        return null;
    }

    /** Taking the task whose other holders have most to do evens out what is left, so the last tasks stay local too. */
    private @Nullable Task hardestToPlace(List<Task> tasks, Worker worker) {
        Task hardest = null;
        double longest = -1;
        for (Task task : tasks) {
            double shortest = Double.MAX_VALUE;
            for (Home home : requireNonNull(task.homes)) {
                if (!home.node.id().equals(worker.id())) {
                    shortest = Math.min(shortest, home.backlog());
                }
            }
            if (shortest > longest && mayRun(task, worker)) {
                hardest = task;
                longest = shortest;
            }
        }
        return hardest;
    }

    private boolean mayRun(Task task, Worker worker) {
        return !task.failedOn.contains(worker.id())
                || environment.nowMillis() - task.failedMillis > NEW_NODE_WAIT_MILLIS
                || workers.all().stream()
                        .noneMatch(other -> !task.failedOn.contains(other.id()) && workers.suits(other, task.job()));
    }

    private boolean awaitsHolder(Task task) {
        if (isOverdue(task)) {
            return false;
        }
        for (Home home : requireNonNull(task.homes)) {
            Worker holder = workers.find(home.node.id());
            if (holder != null
                    && couldTake(task, holder)
                    && millisUntilTurn(task, holder, home.backlog()) <= patienceMillis(task)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a node in a holder's rack has a slot for the task now, while this worker is in no such rack. */
    private boolean awaitsRack(Task task, Worker worker) {
        List<Home> homes = requireNonNull(task.homes);
        return !isOverdue(task)
                && homes.stream().noneMatch(home -> home.node.rack().equals(worker.node.rack()))
                && homes.stream()
                        .flatMap(home -> workers.inRack(home.node.rack()).stream())
                        .anyMatch(near -> near.hasFreeSlot() && couldTake(task, near));
    }

    private boolean couldTake(Task task, Worker worker) {
        return workers.suits(worker, task.job()) && mayRun(task, worker);
    }

    private boolean isOverdue(Task task) {
        long idleMillis = environment.nowMillis() - Math.max(task.stage.readyMillis, task.stage.startedMillis);
        return idleMillis > MAX_PATIENCES * patienceMillis(task);
    }

    private long patienceMillis(Task task) {
        return Math.max(localityWaitMillis, typicalMillis(task) / 2);
    }

    private static long typicalMillis(Task task) {
        long bytes = task.split == null ? 0 : task.split.bytes();
        Durations timed = task.stage.warmDurations;
        return timed.isEmpty() ? bytes / ASSUMED_BYTES_PER_MILLI : timed.expectedMillis(bytes);
    }

    /** When the holder should get to the task, were it the last of its share. */
    private double millisUntilTurn(Task task, Worker holder, double backlog) {
        double free = holder.hasFreeSlot() ? 0 : Double.POSITIVE_INFINITY;
        for (Attempt attempt : holder.running) {
            free = Math.min(free, millisUntilEnd(attempt));
        }
        double wavesAhead = Math.max(0, Math.rint(backlog) - 1) / holder.slots;
        return free + Math.floor(wavesAhead) * typicalMillis(task);
    }

    private double millisUntilEnd(Attempt attempt) {
        long now = environment.nowMillis();
        if (attempt.isStarved()) {
            return Double.POSITIVE_INFINITY;
        }

        return attempt.hasPace()
                ? attempt.millisLeft(now)
                : Math.abs(typicalMillis(attempt.task) - attempt.workedMillis(now));
    }
}
