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
import java.util.function.Function;
import quern.chunkserver.storage.Pools;
import quern.chunkserver.storage.ReplicaStore;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Network;
import quern.common.rpc.Routes;
import quern.common.settings.StoreSettings;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.KeepChunk;
import quern.common.store.ChunkProtocol.PieceAck;
import quern.common.store.ChunkProtocol.Pipelined;
import quern.common.store.ChunkProtocol.WritePiece;
import quern.common.store.ChunkProtocol.WriteSmallChunks;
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
        routes.on(WritePiece.class, (piece, call) -> write(piece, call, data -> store(piece, data)))
                .on(WriteSmallChunks.class, (small, call) -> write(small, call, data -> pack(small.chunks(), data)))
                .answer(KeepChunk.class, request -> {
                    IncomingChunk chunk = incoming.get(request.chunk());
                    if (chunk != null) {
                        chunk.touch();
                    }
                    return Done.DONE;
                });
    }

    private void write(Pipelined piece, Call<PieceAck> call, Function<ByteBuffer, CompletableFuture<Void>> storing) {
        checkPipeline(piece.pipeline());
        ReadService.requireAddressee(nodeId, piece.pipeline().getFirst().id());
        CompletableFuture<Void> stored = storing.apply(call.payload().nioBuffer());
        CompletableFuture<PieceAck> passedOn = passOn(piece, call.payload());
        stored.thenCompose(_ -> passedOn).whenComplete((ack, failure) -> {
            if (failure == null) {
                call.reply(ack);
            } else {
                call.fail(QuernException.from(failure));
            }
        });
    }

    /** Each hop takes a connection of its own, and passing a piece on must not throw once it is being stored. */
    private static void checkPipeline(List<NodeRef> pipeline) {
        if (pipeline.isEmpty()
                || pipeline.size() > StoreSettings.MAX_REPLICAS
                || pipeline.stream().anyMatch(node -> node == null || node.address() == null)) {
            throw new QuernException(
                    ErrorCode.INVALID, "A pipeline has from 1 to " + StoreSettings.MAX_REPLICAS + " nodes.");
        }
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
        check(piece, data);
        if (piece.offset() == 0 && piece.last() && ReplicaStore.isPacked(data.remaining())) {
            Chunk chunk = new Chunk(piece.chunk(), data.remaining(), Checksums.digest(piece.checksums()));
            return store.pack(List.of(chunk), data);
        }
        IncomingChunk chunk = incoming.computeIfAbsent(piece.chunk(), _ -> new IncomingChunk(store, threads));
        CompletableFuture<Void> stored = chunk.write(piece, data);
        if (piece.last()) {
            stored.thenRun(() -> incoming.remove(piece.chunk(), chunk));
        }
        return stored;
    }

    private CompletableFuture<Void> pack(List<Chunk> chunks, ByteBuffer data) {
        if (!chunks.stream().allMatch(chunk -> chunk.length() > 0 && ReplicaStore.isPacked(chunk.length()))
                || chunks.stream().mapToLong(Chunk::length).sum() != data.remaining()) {
            throw new QuernException(ErrorCode.INVALID, "These are not small chunks with their bytes.");
        }
        return store.pack(chunks, data);
    }

    private CompletableFuture<PieceAck> passOn(Pipelined piece, ByteBuf payload) {
        List<NodeRef> rest = piece.pipeline().subList(1, piece.pipeline().size());
        if (rest.isEmpty()) {
            return CompletableFuture.completedFuture(STORED);
        }
        return calls.write(piece.through(rest), payload.retainedDuplicate());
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
