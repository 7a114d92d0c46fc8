package quern.chunkserver;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import quern.chunkserver.storage.Pools;
import quern.chunkserver.storage.ReplicaStore;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Network;
import quern.common.rpc.Routes;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.KeepChunk;
import quern.common.store.ChunkProtocol.PieceAck;
import quern.common.store.ChunkProtocol.WritePiece;
import quern.common.store.ReplicaHeader;
import quern.common.store.client.NodeCalls;

/** A node's part in write pipelines: it passes each piece on while it stores it, and answers when both are done. */
final class WriteService implements AutoCloseable {
    private static final PieceAck STORED = new PieceAck(null);

    private final String nodeId;
    private final ReplicaStore store;
    private final NodeCalls calls;
    private final ExecutorService threads;
    private final Map<Long, IncomingChunk> incoming = new ConcurrentHashMap<>();

    WriteService(ReplicaStore store, Network network, int threadCount) {
        this.store = store;
        nodeId = store.volumes().nodeId();
        calls = new NodeCalls(network);
        threads = Pools.fixed("chunk-write", threadCount);
    }

    void addRoutes(Routes routes) {
        routes.on(WritePiece.class, this::write).answer(KeepChunk.class, request -> {
            IncomingChunk chunk = incoming.get(request.chunk());
            if (chunk != null) {
                chunk.touch();
            }
            return Done.DONE;
        });
    }

    private void write(WritePiece piece, Call<PieceAck> call) {
        ReadService.requireAddressee(nodeId, piece.pipeline().getFirst().id());
        ByteBuffer data = call.payload().nioBuffer();
        check(piece, data);
        CompletableFuture<Void> stored = store(piece, data);
        CompletableFuture<PieceAck> passedOn = passOn(piece, call.payload());
        stored.thenCompose(_ -> passedOn).whenComplete((ack, failure) -> {
            if (failure == null) {
                call.reply(ack);
            } else {
                call.fail(QuernException.from(failure));
            }
        });
    }

    private static void check(WritePiece piece, ByteBuffer data) {
        int bytes = data.remaining();
        if (piece.offset() < 0
                || piece.offset() > ReplicaHeader.MAX_CHUNK_BYTES - bytes
                || bytes > ChunkProtocol.PIECE_BYTES
                || (!piece.last() && bytes % Checksums.BLOCK_BYTES != 0)) {
            throw new QuernException(
                    ErrorCode.INVALID, "A piece cannot have " + bytes + " bytes at offset " + piece.offset() + ".");
        }
        if (!Arrays.equals(Checksums.of(data), piece.checksums())) {
            throw Checksums.corrupt(piece.chunk(), "a piece changed on its way");
        }
    }

    private CompletableFuture<Void> store(WritePiece piece, ByteBuffer data) {
        if (piece.offset() == 0 && piece.last() && ReplicaStore.isPacked(data.remaining())) {
            Chunk chunk = new Chunk(piece.chunk(), data.remaining(), Checksums.digest(piece.checksums()));
            return store.pack(chunk, piece.checksums(), data);
        }
        IncomingChunk chunk = incoming.computeIfAbsent(piece.chunk(), _ -> new IncomingChunk(store, threads));
        CompletableFuture<Void> stored = chunk.write(piece, data);
        if (piece.last()) {
            stored.thenRun(() -> incoming.remove(piece.chunk(), chunk));
        }
        return stored;
    }

    private CompletableFuture<PieceAck> passOn(WritePiece piece, ByteBuf payload) {
        List<NodeRef> rest = piece.pipeline().subList(1, piece.pipeline().size());
        if (rest.isEmpty()) {
            return CompletableFuture.completedFuture(STORED);
        }
        return calls.write(
                new WritePiece(rest, piece.chunk(), piece.offset(), piece.checksums(), piece.last()),
                payload.retainedDuplicate());
    }

    /** Throws away the unfinished chunks of writers that have not been heard from for this long. */
    void dropIdle(Duration silence) {
        incoming.forEach((id, chunk) -> {
            if (chunk.isIdleFor(silence) && incoming.remove(id, chunk)) {
                chunk.abandon();
            }
        });
    }

    @Override
    public void close() {
        incoming.values().forEach(IncomingChunk::abandon);
        Pools.finish(threads);
    }
}
