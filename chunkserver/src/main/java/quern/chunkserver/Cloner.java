package quern.chunkserver;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.chunkserver.storage.Pools;
import quern.chunkserver.storage.ReplicaStore;
import quern.chunkserver.storage.ReplicaWriter;
import quern.common.error.QuernException;
import quern.common.metrics.Tally;
import quern.common.rpc.Futures;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.common.store.client.StoreClient;

/** Copies chunks from other nodes on the master's orders, as any reader would, so every block is verified. */
final class Cloner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Cloner.class);

    /** Enough for small chunks to share their syncs. The throttle is what limits the load. */
    private static final int THREADS = 4;

    private final ReplicaStore store;
    private final StoreClient client;
    private final Throttle throttle;
    private final Runnable onIdle;
    private final ExecutorService threads = Pools.fixed("chunk-clone", THREADS);
    private final Set<Long> cloning = ConcurrentHashMap.newKeySet();

    /** {@code onIdle} runs when the last order has succeeded. */
    Cloner(ReplicaStore store, StoreClient client, Throttle throttle, Runnable onIdle) {
        this.store = store;
        this.client = client;
        this.throttle = throttle;
        this.onIdle = onIdle;
    }

    /** A chunk leaves this list only after its replica is in the index. */
    List<Long> inProgress() {
        return List.copyOf(cloning);
    }

    void order(LocatedChunk source) {
        if (cloning.add(source.chunk().id())) {
            threads.execute(() -> carryOut(source));
        }
    }

    private void carryOut(LocatedChunk source) {
        Chunk chunk = source.chunk();
        LocatedFile file = new LocatedFile(
                "chunk " + Chunk.name(chunk.id()),
                chunk.length(),
                0,
                List.of(new LocatedChunk(chunk, 0, source.nodes())));
        try (SeekableByteChannel in = client.open(file, 0, chunk.length(), () -> file)) {
            copy(chunk, in);
            Tally.CLONES.add(1);
            Tally.CLONED_BYTES.add(chunk.length());
            cloning.remove(chunk.id());
            if (cloning.isEmpty()) {
                onIdle.run();
            }
        } catch (IOException | RuntimeException e) {
            Tally.CLONE_FAILURES.add(1);
            LOG.warn("Cannot clone {}: {}", file.path(), QuernException.from(e).getMessage());
            cloning.remove(chunk.id());
        }
    }

    private void copy(Chunk chunk, SeekableByteChannel in) throws IOException {
        ByteBuffer piece = ByteBuffer.allocate(Math.min(chunk.length(), ChunkProtocol.PIECE_BYTES));
        if (ReplicaStore.isPacked(chunk.length())) {
            int[] checksums = readPiece(in, piece);
            requireDigest(chunk, Checksums.digest(checksums));
            Futures.await(store.pack(List.of(chunk), piece));
            return;
        }
        try (ReplicaWriter writer = store.writer(chunk.id(), chunk.length() > piece.capacity())) {
            while (writer.length() < chunk.length()) {
                writer.append(piece, readPiece(in, piece));
            }
            requireDigest(chunk, writer.chunk().digest());
            writer.seal();
        }
    }

    private int[] readPiece(SeekableByteChannel in, ByteBuffer piece) throws IOException {
        piece.clear().limit((int) Math.min(piece.capacity(), in.size() - in.position()));
        throttle.pass(piece.remaining());
        while (piece.hasRemaining()) {
            in.read(piece);
        }
        return Checksums.of(piece.flip());
    }

    private static void requireDigest(Chunk chunk, int digest) {
        if (digest != chunk.digest()) {
            throw Checksums.corrupt(chunk.id(), "it changed in this node's memory");
        }
    }

    @Override
    public void close() {
        Pools.interrupt(threads);
    }
}
