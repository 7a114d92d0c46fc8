package quern.master.scheduler;

import java.util.Comparator;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import quern.master.loop.Environment;

/** Finds the attempts that hold up the end of a stage, and that a second attempt elsewhere should overtake. */
final class Backups {
    /** Hiccups of a healthy node, such as a slow sync or a collection, are shorter than this. */
    private static final long MIN_AGE_MILLIS = 2000;

    private static final long MIN_GAIN_MILLIS = 1000;

    /** A straggler is on course to take this many times as long as its stage's finished attempts. */
    private static final int SLOWDOWN = 4;

    private final Environment environment;
    private final Workers workers;

    Backups(Environment environment, Workers workers) {
        this.environment = environment;
        this.workers = workers;
    }

    void findStragglers(Stage stage) {
        stage.stragglers.clear();
        if (stage.job.spec.options().backups() && stage.mode == Stage.Mode.READY && stage.waiting() == 0) {
            long now = environment.nowMillis();
            stage.running.stream()
                    .filter(attempt -> isAlone(attempt) && (workers.isFading(attempt.worker) || drags(attempt, now)))
                    .sorted(Comparator.comparingLong(attempt -> -attempt.millisLeft(now)))
                    .forEach(stage.stragglers::add);
        }
    }

    private static boolean isAlone(Attempt attempt) {
        return attempt.task.running.size() == 1 && attempt.task.running.getFirst() == attempt;
    }

    private static boolean drags(Attempt attempt, long nowMillis) {
        Durations finished = attempt.task.stage.durations;
        long worked = attempt.workedMillis(nowMillis);
        if (finished.isEmpty() || worked < MIN_AGE_MILLIS) {
            return false;
        }
        long fresh = finished.expectedMillis(attempt.inputBytes());
        long left = attempt.millisLeft(nowMillis);
        return worked + left >= SLOWDOWN * fresh && left >= fresh + MIN_GAIN_MILLIS;
    }

    /** The task that the worker should back up, if any. */
    static @Nullable Task choose(Stage stage, Worker worker) {
        for (Iterator<Attempt> stragglers = stage.stragglers.iterator(); stragglers.hasNext(); ) {
            Attempt straggler = stragglers.next();
            if (!isAlone(straggler)) {
                stragglers.remove();
            } else if (straggler.worker != worker && !straggler.task.failedOn.contains(worker.id())) {
                return straggler.task;
            }
        }
        return null;
    }
}
