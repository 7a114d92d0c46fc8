package quern.chunkserver;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutorService;
import quern.chunkserver.storage.Pools;
import quern.chunkserver.storage.ReplicaStore;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Payloads;
import quern.common.rpc.Routes;
import quern.common.store.Checksums;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.FindReplica;
import quern.common.store.ChunkProtocol.Ping;
import quern.common.store.ChunkProtocol.ReadPiece;
import quern.common.store.ChunkProtocol.ReplicaPlace;
import quern.common.store.ChunkProtocol.VerifyReplica;

/** Answers readers, and {@code fsck}. */
final class ReadService implements AutoCloseable {
    private final String nodeId;
    private final ReplicaStore store;
    private final ExecutorService readers;
    private final ExecutorService verifiers;

    ReadService(ReplicaStore store, int threadCount) {
        this.store = store;
        nodeId = store.volumes().nodeId();
        readers = Pools.fixed("chunk-read", threadCount);
        verifiers = Pools.fixed("chunk-verify", threadCount);
    }

    static void requireAddressee(String nodeId, String addressee) {
        if (!nodeId.equals(addressee)) {
            throw new QuernException(ErrorCode.UNAVAILABLE, "Its address now belongs to node " + nodeId + ".");
        }
    }

    void addRoutes(Routes routes) {
        routes.answer(Ping.class, _ -> Done.DONE)
                .answer(FindReplica.class, this::find)
                .on(ReadPiece.class, readers, this::read)
                .on(VerifyReplica.class, verifiers, this::verify);
    }

    private ReplicaPlace find(FindReplica request) {
        requireAddressee(nodeId, request.node());
        return store.place(request.chunk());
    }

    private void read(ReadPiece piece, Call<Done> call) {
        requireAddressee(nodeId, piece.node());
        check(piece);
        int bytes = Checksums.blocksIn(piece.chunk().length()) * Integer.BYTES + piece.length();
        ByteBuf payload = Payloads.allocate(bytes);
        try {
            store.read(piece.chunk(), file -> {
                ByteBuffer target = payload.nioBuffer(0, bytes).put(Checksums.encode(file.checksums()));
                file.readBlocks(target, piece.offset());
                payload.writerIndex(target.position());
            });
            call.reply(Done.DONE, payload.retain());
        } finally {
            payload.release();
        }
    }

    private static void check(ReadPiece piece) {
        piece.chunk().checkLength();
        if (piece.offset() < 0
                || piece.offset() % Checksums.BLOCK_BYTES != 0
                || piece.length() <= 0
                || piece.length()
                        > Math.min(ChunkProtocol.PIECE_BYTES, piece.chunk().length() - piece.offset())) {
            throw new QuernException(
                    ErrorCode.INVALID, "Cannot read " + piece.length() + " bytes at offset " + piece.offset() + ".");
        }
    }

    private void verify(VerifyReplica request, Call<Done> call) {
        requireAddressee(nodeId, request.node());
        request.chunk().checkLength();
        store.verify(request.chunk(), _ -> {});
        call.reply(Done.DONE);
    }

    @Override
    public void close() {
        Pools.finish(readers);
        Pools.finish(verifiers);
    }
}
