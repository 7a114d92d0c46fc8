package quern.master.scheduler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobProtocol;
import quern.common.job.WorkProtocol;
import quern.master.loop.Environment;

/** The workers that are enlisted, and which of them may be given tasks. */
final class Workers {
    /** A longer gap between ticks means that the master stood still, and could hear nobody. */
    private static final long MAX_TICK_GAP_MILLIS = 1000;

    /** The nodes whose disks or links keep failing tasks, of any job. */
    final Strikes strikes = new Strikes();

    private final Environment environment;
    private final JobStore store;
    private final long timeoutMillis;
    private final Map<String, Worker> byNode = new LinkedHashMap<>();
    private final Map<String, List<Worker>> byRack = new HashMap<>();
    private final Set<Worker> withMail = new LinkedHashSet<>();
    private long lastSequence;
    private long tickMillis;

    Workers(Environment environment, JobStore store, Duration timeout) {
        this.environment = environment;
        this.store = store;
        this.timeoutMillis = timeout.toMillis();
        this.tickMillis = environment.nowMillis();
    }

    Collection<Worker> all() {
        return byNode.values();
    }

    Map<String, JobProtocol.Slots> slotsInUse() {
        return all().stream()
                .collect(Collectors.toMap(
                        Worker::id, worker -> new JobProtocol.Slots(worker.slots, worker.running.size())));
    }

    List<Worker> inRack(String rack) {
        return byRack.getOrDefault(rack, List.of());
    }

    @Nullable
    Worker find(String node) {
        return byNode.get(node);
    }

    /** Throws for a worker that must enlist first. */
    Worker get(WorkProtocol.WorkerId id) {
        Worker worker = byNode.get(id.node());
        if (worker == null || worker.incarnation != id.incarnation()) {
            throw notEnlisted(id.node());
        }
        return worker;
    }

    Worker get(WorkProtocol.WorkerId id, long epoch) {
        if (epoch != environment.epoch()) {
            throw notEnlisted(id.node());
        }
        return get(id);
    }

    private static QuernException notEnlisted(String node) {
        return new QuernException(ErrorCode.STALE, "Node " + node + " must enlist with the master again.");
    }

    Worker add(WorkProtocol.Enlist enlist) {
        Worker worker = new Worker(
                enlist, self -> new Mailbox(() -> ++lastSequence, () -> withMail.add(self), environment.nowMillis()));
        byNode.put(worker.id(), worker);
        byRack.computeIfAbsent(worker.node.rack(), _ -> new ArrayList<>()).add(worker);
        return worker;
    }

    void remove(Worker worker) {
        byNode.remove(worker.id());
        inRack(worker.node.rack()).remove(worker);
        worker.mailbox.close(notEnlisted(worker.id()));
    }

    /** Sends the orders that have gathered, to up to so many workers, and tells whether that was all. */
    boolean flush(int limit) {
        Iterator<Worker> pending = withMail.iterator();
        for (int i = 0; i < limit && pending.hasNext(); i++) {
            pending.next().mailbox.flush(environment.nowMillis());
            pending.remove();
        }
        return withMail.isEmpty();
    }

    /** Ends the polls that have been open for long, and returns the workers that have been silent for too long. */
    List<Worker> tick() {
        long now = environment.nowMillis();
        long pause = now - tickMillis > MAX_TICK_GAP_MILLIS ? now - tickMillis : 0;
        tickMillis = now;
        List<Worker> silent = new ArrayList<>();
        for (Worker worker : all()) {
            worker.heardMillis = Math.min(now, worker.heardMillis + pause);
            worker.mailbox.excuse(Math.min(pause, worker.mailbox.owedMillis(now)));
            worker.mailbox.expire(now);
            if (silentMillis(worker) > timeoutMillis) {
                silent.add(worker);
            }
        }
        return silent;
    }

    private long silentMillis(Worker worker) {
        long now = environment.nowMillis();
        return Math.max(now - worker.heardMillis, worker.mailbox.owedMillis(now));
    }

    /** Whether it is halfway to being given up. */
    boolean isFading(Worker worker) {
        return silentMillis(worker) > timeoutMillis / 2;
    }

    boolean takesWork(Worker worker) {
        return worker.slots > 0 && !isFading(worker) && store.takesWork(worker.id());
    }

    /** Whether the job may use the worker. One that keeps failing is used only when there is no better one. */
    boolean suits(Worker worker, Job job) {
        return takesWork(worker)
                && (!isAvoided(worker, job)
                        || all().stream().noneMatch(other -> takesWork(other) && !isAvoided(other, job)));
    }

    private boolean isAvoided(Worker worker, Job job) {
        long now = environment.nowMillis();
        return strikes.avoids(worker, now) || job.strikes.avoids(worker, now);
    }

    /** The slots of each node that takes work. */
    Map<String, Integer> slots() {
        return all().stream().filter(this::takesWork).collect(Collectors.toMap(Worker::id, worker -> worker.slots));
    }
}
