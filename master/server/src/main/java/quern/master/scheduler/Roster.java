package quern.master.scheduler;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import quern.master.journal.Tables;
import quern.master.loop.Environment;

/**
 * The journaled list of workers. A restarted master starts no task until they are back or overdue, since each may hold
 * output or run attempts that need not be made again.
 */
final class Roster {
    private final Environment environment;
    private final Set<String> listed = new HashSet<>();
    private final Set<String> awaited = new TreeSet<>();
    private final long deadlineMillis;
    private boolean complete;

    Roster(Environment environment, Duration patience) {
        this.environment = environment;
        this.deadlineMillis = environment.nowMillis() + patience.toMillis();
    }

    /** With no job under way there is nothing to wait for. */
    void load(Tables tables, boolean jobsUnderWay) {
        tables.scan(JobJournal.WORKERS, (node, _) -> listed.add(node));
        if (jobsUnderWay) {
            awaited.addAll(listed);
        }
    }

    void add(Worker worker) {
        awaited.remove(worker.id());
        if (listed.add(worker.id())) {
            environment.put(JobJournal.WORKERS, worker.id(), worker.node);
        }
    }

    void remove(String node) {
        if (listed.remove(node)) {
            environment.delete(JobJournal.WORKERS, node);
        }
    }

    /** Tells, once, that the wait is over. */
    boolean completesNow() {
        if (complete || (!awaited.isEmpty() && environment.nowMillis() < deadlineMillis)) {
            return false;
        }
        awaited.forEach(this::remove);
        awaited.clear();
        complete = true;
        return true;
    }

    boolean isComplete() {
        return complete;
    }
}
