package quern.common.store.client;

import static java.util.Objects.requireNonNull;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.Fault;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.common.store.WriteProtocol.Allocation;
import quern.common.store.WriteProtocol.Placement;
import quern.common.store.WriteProtocol.RenewWrite;

/** A write as the master knows it: its id, kept alive, and the chunks that it has been allotted. */
final class WriteLease implements AutoCloseable {
    private static final SecureRandom IDS = new SecureRandom();
    private static final int MAX_BATCH = 256;
    private static final long MAX_RENEWAL_MILLIS = 5000;

    private static final int MAX_FAULTS_PER_CHUNK = 12;

    /** A chunk that keeps failing waits this much longer each time, in case its nodes are restarting. */
    private static final Duration PAUSE_STEP = Duration.ofMillis(100);

    private static final int FAULTS_BEFORE_PAUSING = 3;

    private final long id = IDS.nextLong();
    private final ClientContext context;
    private final int replicas;
    private final Deque<Placement> unused = new ArrayDeque<>();
    private final Set<ChunkUpload> unfinished = ConcurrentHashMap.newKeySet();
    private @Nullable Allocation latest;
    private @Nullable Future<?> renewal;
    private long renewalMillis = Long.MAX_VALUE;
    private @Nullable Fault latestFault;

    /** How many small chunks came in a row, which is the best guess of how many will follow. */
    private int smallChunks;

    WriteLease(ClientContext context, int replicas) {
        this.context = context;
        this.replicas = replicas;
    }

    long id() {
        return id;
    }

    boolean isKnownToMaster() {
        return renewal != null;
    }

    /** The cluster's rules for this write. */
    Allocation terms() {
        return latest == null ? allocate() : latest;
    }

    /** A fresh chunk id, with a pipeline that avoids the nodes that failed lately if there is one. */
    Placement nextPlacement() {
        while (!unused.isEmpty() && unused.getFirst().pipeline().stream().anyMatch(context.suspects()::contains)) {
            unused.removeFirst();
        }
        if (unused.isEmpty()) {
            allocate();
        }
        return unused.removeFirst();
    }

    /** Keeps a chunk's nodes from dropping it, for as long as the lease is renewed. */
    void chunkContinues(ChunkUpload upload) {
        unfinished.add(upload);
    }

    void chunkEnded(ChunkUpload upload) {
        unfinished.remove(upload);
        smallChunks = upload.length() < ChunkProtocol.PIECE_BYTES ? smallChunks + 1 : 0;
    }

    /** Takes note of a chunk's latest fault, and throws if it has had too many. */
    void survive(Fault fault, int faults) {
        context.suspects().add(fault.node());
        latestFault = fault;
        if (faults > MAX_FAULTS_PER_CHUNK) {
            throw failure();
        }
        if (faults > FAULTS_BEFORE_PAUSING && fault.code() != ErrorCode.NO_SPACE) {
            Futures.backOff(PAUSE_STEP.multipliedBy(faults - FAULTS_BEFORE_PAUSING));
        }
    }

    /** Gets one pipeline for this many small chunks. */
    List<Placement> allocateTogether(int count) {
        return allocate(count, true).placements();
    }

    private Allocation allocate() {
        Allocation allocation = allocate(Math.clamp(smallChunks, 1, MAX_BATCH), false);
        unused.addAll(allocation.placements());
        return allocation;
    }

    private Allocation allocate(int count, boolean together) {
        Set<String> excluded = context.suspects().ids();
        NodeRef own = context.ownNode();

        Allocation allocation;
        try {
            allocation = context.master()
                    .call(new AllocateChunks(id, count, replicas, own == null ? null : own.id(), excluded, together));
        } catch (QuernException e) {
            boolean shortOfNodes = e.code() == ErrorCode.IO || e.code() == ErrorCode.NO_SPACE;
            if (excluded.isEmpty() || !shortOfNodes) {
                throw e;
            }
            // The suspects are all that is left, and they may be back.
            context.suspects().clear();
            return allocate(count, together);
        }
        latest = allocation;
        keepAlive();
        return allocation;
    }

    /** Call once the master has heard of the write. */
    void keepAlive() {
        long millis = latest == null ? MAX_RENEWAL_MILLIS : Math.clamp(latest.leaseMillis() / 4, 1, MAX_RENEWAL_MILLIS);
        if (millis < renewalMillis) {
            close();
            renewalMillis = millis;
            renewal = Timers.SHARED.scheduleWithFixedDelay(this::renew, millis, millis, TimeUnit.MILLISECONDS);
        }
    }

    private void renew() {
        context.master().sendOnce(new RenewWrite(id));
        unfinished.forEach(ChunkUpload::keepAlive);
    }

    /** Why the write cannot go on. */
    QuernException failure() {
        Fault fault = requireNonNull(latestFault);
        return new QuernException(
                fault.code() == ErrorCode.NO_SPACE ? ErrorCode.NO_SPACE : ErrorCode.UNAVAILABLE,
                "Too few nodes can take the data. The last to fail was node " + fault.node() + ": " + fault.message()
                        + " See 'quern status'.");
    }

    @Override
    public void close() {
        if (renewal != null) {
            renewal.cancel(false);
        }
    }
}
