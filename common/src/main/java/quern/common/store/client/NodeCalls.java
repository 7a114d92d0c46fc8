package quern.common.store.client;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import quern.common.cluster.NodeRef;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Done;
import quern.common.rpc.Lanes;
import quern.common.rpc.Network;
import quern.common.rpc.Reply;
import quern.common.rpc.Request;
import quern.common.store.ChunkProtocol.Fault;
import quern.common.store.ChunkProtocol.PieceAck;
import quern.common.store.ChunkProtocol.Ping;
import quern.common.store.ChunkProtocol.Pipelined;
import quern.common.store.ChunkProtocol.ReadPiece;

/**
 * Calls chunk servers, telling a frozen node from a busy one.
 *
 * <p>A call may take long, behind a slow link or a sync. So while any call waits, its node is pinged on a connection
 * of its own, and all its calls fail as soon as a ping does.
 */
public final class NodeCalls {
    private static final Duration PING_INTERVAL = Duration.ofSeconds(1);
    private static final Duration PING_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

    /** Each hop waits longer than the next, so that the blame for a hung disk falls on its own node. */
    private static final Duration TIMEOUT_PER_HOP = Duration.ofSeconds(5);

    private final Network network;

    /** The unanswered calls of each node that is being watched. Guarded by this. */
    private final Map<Address, Set<CompletableFuture<?>>> waiting = new HashMap<>();

    public NodeCalls(Network network) {
        this.network = network;
    }

    /** Sends a piece down its pipeline, taking ownership of the data. Any failure comes back as the ack's fault. */
    public CompletableFuture<PieceAck> write(Pipelined piece, ByteBuf data) {
        NodeRef head = piece.pipeline().getFirst();
        int hops = piece.pipeline().size();
        Duration timeout = CALL_TIMEOUT.plus(TIMEOUT_PER_HOP.multipliedBy(hops));
        return exchange(head.address(), Lanes.write(piece.chunk(), hops), piece, data, timeout)
                .thenApply(NodeCalls::valueOf)
                .exceptionally(cause -> {
                    QuernException failure = QuernException.from(cause);
                    return new PieceAck(new Fault(head.id(), failure.code(), failure.getMessage()));
                });
    }

    CompletableFuture<Reply<Done>> read(NodeRef node, ReadPiece piece) {
        return exchange(node.address(), Lanes.read(piece.chunk().id()), piece, Unpooled.EMPTY_BUFFER, CALL_TIMEOUT);
    }

    <R> CompletableFuture<R> call(NodeRef node, Request<R> request) {
        return exchange(node.address(), Lanes.read(0), request, Unpooled.EMPTY_BUFFER, CALL_TIMEOUT)
                .thenApply(NodeCalls::valueOf);
    }

    private static <R> R valueOf(Reply<R> reply) {
        try (reply) {
            return reply.value();
        }
    }

    private <R> CompletableFuture<Reply<R>> exchange(
            Address node, int lane, Request<R> request, ByteBuf payload, Duration timeout) {
        CompletableFuture<Reply<R>> call = network.connection(node, lane).exchange(request, payload, timeout);
        watch(node, call);
        return call;
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Identity is meant.
    private synchronized void watch(Address node, CompletableFuture<?> call) {
        Set<CompletableFuture<?>> calls = waiting.computeIfAbsent(node, _ -> {
            checkLater(node);
            return ConcurrentHashMap.newKeySet();
        });
        calls.add(call);
        call.whenComplete((_, _) -> calls.remove(call));
    }

    private void checkLater(Address node) {
        Timers.SHARED.schedule(() -> check(node), PING_INTERVAL.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void check(Address node) {
        Set<CompletableFuture<?>> calls;
        synchronized (this) {
            calls = requireNonNull(waiting.get(node));
            if (calls.isEmpty()) {
                waiting.remove(node);
                return;
            }
        }
        List<CompletableFuture<?>> asked = List.copyOf(calls);
        network.connection(node, Lanes.PING).call(new Ping(), PING_TIMEOUT).whenComplete((_, silence) -> {
            if (silence != null) {
                asked.forEach(call -> call.completeExceptionally(silence));
            }
            checkLater(node);
        });
    }
}
