package quern.common.store.client;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;
import quern.common.store.Chunk;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;

/** Knows where one file's chunks lie, picks the replica to read, and decides when to give up. */
final class ReplicaChooser {
    /** How long to wait for a chunk with no reachable replica: its nodes, or the master, may just be restarting. */
    private static final Duration PATIENCE = Duration.ofSeconds(3);

    private static final Duration PAUSE = Duration.ofMillis(250);

    private record Replica(long chunk, String node) {}

    private final ClientContext context;
    private final Supplier<LocatedFile> relocate;
    private final Set<Replica> bad = new HashSet<>();
    private LocatedFile file;

    /** Since the last read that worked. */
    private final Map<String, QuernException> failures = new TreeMap<>();

    private int relocations;
    private long giveUpNanos;

    ReplicaChooser(ClientContext context, LocatedFile file, Supplier<LocatedFile> relocate) {
        this.context = context;
        this.file = file;
        this.relocate = relocate;
    }

    long fileSize() {
        return file.size();
    }

    /** The chunk that holds this byte, if it is listed. */
    @Nullable
    LocatedChunk listedAt(long position) {
        List<LocatedChunk> chunks = file.chunks();
        int low = 0;
        int high = chunks.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            LocatedChunk located = chunks.get(middle);
            if (position < located.offset()) {
                high = middle - 1;
            } else if (position >= located.offset() + located.chunk().length()) {
                low = middle + 1;
            } else {
                return located;
            }
        }
        return null;
    }

    /** The chunk that holds this byte, with a replica yet to be tried. */
    LocatedChunk readableAt(long position) {
        while (true) {
            LocatedChunk located = listedAt(position);
            if (located != null && best(located) != null) {
                return located;
            }
            if (relocations++ == 0) {
                giveUpNanos = System.nanoTime() + PATIENCE.toNanos();
            } else if (onlyBadReplicas() || System.nanoTime() - giveUpNanos > 0) {
                throw unreadable(position);
            } else {
                Futures.backOff(PAUSE);
                failures.values().removeIf(failure -> !ClientContext.isBadReplica(failure));
            }
            file = relocate.get();
        }
    }

    /** The nearest replica that has not just failed, with those that failed earlier last. */
    @Nullable
    NodeRef best(LocatedChunk located) {
        NodeRef best = null;
        int bestCost = Integer.MAX_VALUE;
        for (NodeRef node : located.nodes()) {
            int cost = cost(located.chunk(), node);
            if (cost < bestCost && !failures.containsKey(node.id())) {
                best = node;
                bestCost = cost;
            }
        }
        return best;
    }

    private int cost(Chunk chunk, NodeRef node) {
        if (context.suspects().contains(node)) {
            return 6;
        }
        if (bad.contains(new Replica(chunk.id(), node.id()))) {
            return 5;
        }
        if (context.isOwn(node)) {
            return 0;
        }
        return (context.isInOwnRack(node) ? 1 : 2) + (context.laggards().contains(node) ? 2 : 0);
    }

    void lagged(NodeRef node) {
        context.laggards().add(node.id());
    }

    void succeeded() {
        failures.clear();
        relocations = 0;
    }

    void failed(Chunk chunk, NodeRef node, QuernException failure) {
        if (failure.code() == ErrorCode.CANCELLED) {
            throw failure;
        }
        failures.put(node.id(), failure);
        if (!ClientContext.isBadReplica(failure)) {
            context.suspects().add(node.id());
        } else if (bad.add(new Replica(chunk.id(), node.id()))) {
            context.reportBadReplica(chunk, node);
        }
    }

    private boolean onlyBadReplicas() {
        return !failures.isEmpty() && failures.values().stream().allMatch(ClientContext::isBadReplica);
    }

    private QuernException unreadable(long position) {
        StringBuilder message = new StringBuilder("Cannot read " + file.path() + " at byte " + position + ".");
        if (failures.isEmpty()) {
            message.append(" No live node has a good copy of that part.");
        }
        failures.forEach((node, failure) -> message.append(" On node " + node + ": " + failure.getMessage()));
        ErrorCode code = onlyBadReplicas() ? ErrorCode.CORRUPT : ErrorCode.UNAVAILABLE;
        succeeded();
        return new QuernException(code, message + " See 'quern status' and 'quern fsck'.");
    }
}
