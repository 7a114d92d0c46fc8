package quern.master.scheduler;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The workers whose slots are to be looked at, each once however often it is named. */
final class Offers {
    private final Set<Worker> free = new LinkedHashSet<>();
    private final Set<Worker> full = new LinkedHashSet<>();

    void offer(Worker worker) {
        if (worker.hasFreeSlot()) {
            free.add(worker);
        }
    }

    void offerAll(Collection<Worker> workers) {
        workers.forEach(this::offer);
    }

    /** Has the busy workers looked at, for attempts that should give way. */
    void reconsiderAll(Collection<Worker> workers) {
        workers.stream().filter(worker -> !worker.hasFreeSlot()).forEach(full::add);
    }

    @Nullable
    Worker nextFree() {
        return take(free);
    }

    @Nullable
    Worker nextFull() {
        return take(full);
    }

    private static @Nullable Worker take(Set<Worker> workers) {
        if (workers.isEmpty()) {
            return null;
        }
        Worker first = workers.iterator().next();
        workers.remove(first);
        return first;
    }
}
