package quern.master.sim;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.ClusterStatus.Dir;
import quern.common.cluster.ClusterStatus.DirState;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.store.Chunk;
import quern.common.store.LocatedChunk;
import quern.common.store.NodeProtocol.Heartbeat;
import quern.common.store.NodeProtocol.HistoryMark;
import quern.common.store.NodeProtocol.Join;
import quern.common.store.NodeProtocol.Orders;
import quern.common.store.NodeProtocol.ReportReplicas;
import quern.common.store.NodeProtocol.Session;

/** A chunk server without bytes: it keeps which replicas it holds, and talks to the master as a real one does. */
public final class SimChunkServer {
    private static final long HEARTBEAT_MILLIS = 1000;
    private static final long RETRY_MILLIS = 300;
    private static final int REPORT_PAGE = 20;

    private final SimCluster cluster;
    private final NodeRef ref;
    private final Map<Long, Chunk> disk = new LinkedHashMap<>();
    private final Set<Long> damaged = new LinkedHashSet<>();
    private @Nullable HistoryMark mark;
    private long capacity = 1L << 40;
    private long usedBytes;
    private @Nullable Run run;

    SimChunkServer(SimCluster cluster, NodeRef ref) {
        this.cluster = cluster;
        this.ref = ref;
    }

    public NodeRef ref() {
        return ref;
    }

    public boolean isUp() {
        return run != null;
    }

    public boolean isReachable() {
        return run != null && run.process.isReachable();
    }

    /** The process, for pausing or cutting it off. It must be up. */
    public SimProcess process() {
        return run.process;
    }

    public void start() {
        if (run == null) {
            run = new Run(cluster.newProcess());
            run.join();
        }
    }

    public void kill() {
        if (run != null) {
            run.process.kill();
            run = null;
        }
    }

    /** All that is on its disk, damaged or not. */
    public Set<Long> chunks() {
        return disk.keySet();
    }

    public boolean holdsIntact(long chunk) {
        return disk.containsKey(chunk) && !damaged.contains(chunk);
    }

    /** Stores a replica if it is reachable and has room, and says whether it did. */
    public boolean seal(Chunk chunk) {
        if (!isReachable() || usedBytes + chunk.length() > capacity) {
            return false;
        }
        usedBytes += disk.put(chunk.id(), chunk) == null ? chunk.length() : 0;
        damaged.remove(chunk.id());
        run.knownCorrupt.remove(chunk.id());
        run.news.add(chunk.id());
        return true;
    }

    /** Flips a bit. Nobody knows until the replica is read or scrubbed. */
    public void damage(long chunk) {
        if (disk.containsKey(chunk)) {
            damaged.add(chunk);
        }
    }

    public void scrub() {
        if (run != null) {
            run.knownCorrupt.addAll(damaged);
            run.news.addAll(damaged);
        }
    }

    /** Drops a replica, as a deletion or a failed disk does. */
    public void lose(long chunk) {
        Chunk lost = disk.remove(chunk);
        usedBytes -= lost == null ? 0 : lost.length();
        damaged.remove(chunk);
        if (run != null) {
            run.knownCorrupt.remove(chunk);
            run.news.add(chunk);
        }
    }

    public void setCapacity(long bytes) {
        capacity = bytes;
    }

    public void loseMark() {
        mark = null;
    }

    private List<Dir> dirs() {
        return List.of(new Dir("/data", DirState.ONLINE, Math.max(0, capacity - usedBytes)));
    }

    /** One process of the node, and all that it forgets when it dies. */
    private final class Run {
        final SimProcess process;
        final Set<Long> news = new LinkedHashSet<>();
        final Set<Long> knownCorrupt = new LinkedHashSet<>();
        final Set<Long> cloning = new LinkedHashSet<>();
        long sequence;

        Run(SimProcess process) {
            this.process = process;
        }

        void join() {
            process.send(
                    new Join(ref, mark, "sim", 0, dirs(), Map.of()),
                    joined -> {
                        mark = joined.mark();
                        news.clear();
                        news.addAll(knownCorrupt);
                        report(
                                joined.session(),
                                disk.values().stream()
                                        .filter(chunk -> !knownCorrupt.contains(chunk.id()))
                                        .toList());
                    },
                    _ -> process.after(RETRY_MILLIS, this::join));
        }

        void report(Session session, List<Chunk> rest) {
            int count = Math.min(REPORT_PAGE, rest.size());
            process.call(
                    new ReportReplicas(session, rest.subList(0, count), count == rest.size()),
                    _ -> {
                        if (count == rest.size()) {
                            heartbeat(session);
                        } else {
                            report(session, rest.subList(count, rest.size()));
                        }
                    },
                    _ -> join());
        }

        void heartbeat(Session session) {
            List<Long> told = List.copyOf(news);
            news.clear();
            Heartbeat heartbeat = new Heartbeat(
                    session,
                    ++sequence,
                    dirs(),
                    told.stream()
                            .filter(id -> disk.containsKey(id) && !knownCorrupt.contains(id))
                            .map(disk::get)
                            .toList(),
                    told.stream().filter(id -> !disk.containsKey(id)).toList(),
                    told.stream().filter(knownCorrupt::contains).toList(),
                    List.copyOf(cloning));
            process.send(
                    heartbeat,
                    orders -> {
                        obey(orders);
                        process.after(orders.deletions().isEmpty() ? HEARTBEAT_MILLIS : 1, () -> heartbeat(session));
                    },
                    failure -> {
                        news.addAll(told);
                        process.after(
                                RETRY_MILLIS,
                                failure.code() == ErrorCode.UNAVAILABLE ? () -> heartbeat(session) : this::join);
                    });
        }

        void obey(Orders orders) {
            mark = orders.mark();
            for (long chunk : orders.deletions()) {
                cluster.beforeDeletion.accept(SimChunkServer.this, chunk);
                lose(chunk);
            }
            for (LocatedChunk order : orders.clones()) {
                cluster.clonesOrdered.add(order.chunk().id());
                cloning.add(order.chunk().id());
                process.after(cluster.timeline().random().nextInt(2000), () -> {
                    cloning.remove(order.chunk().id());
                    if (cluster.read(process, order)) {
                        seal(order.chunk());
                    }
                });
            }
        }
    }
}
