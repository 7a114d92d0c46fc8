package quern.chunkserver;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import quern.chunkserver.storage.ReplicaStore;
import quern.chunkserver.storage.ReplicaWriter;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol.WritePiece;

/** A replica whose pieces are arriving. They are written in order, while other chunks use the other threads. */
final class IncomingChunk {
    private final ReplicaStore store;
    private final Executor threads;
    private volatile long activeAtNanos = System.nanoTime();

    /** The latest step that was queued. Guarded by this. */
    private CompletableFuture<Void> tail = CompletableFuture.completedFuture(null);

    /** Used by the steps alone. */
    private @Nullable ReplicaWriter writer;

    /** Every later piece gets the same answer, since the writer may never see the first. */
    private @Nullable RuntimeException failure;

    IncomingChunk(ReplicaStore store, Executor threads) {
        this.store = store;
        this.threads = threads;
    }

    /** The data must stay valid until the result completes. */
    CompletableFuture<Void> write(WritePiece piece, ByteBuffer data) {
        touch();
        return enqueue(() -> {
            if (failure != null) {
                throw failure;
            }
            try {
                store(piece, data);
            } catch (RuntimeException e) {
                failure = e;
                closeWriter();
                throw e;
            }
        });
    }

    private void store(WritePiece piece, ByteBuffer data) {
        if (writer == null && store.index().contains(piece.chunk())) {
            return;
        }
        if (writer == null && piece.offset() == 0) {
            writer = store.writer(piece.chunk(), !piece.last());
        }
        if (writer == null || piece.offset() > writer.length()) {
            throw new QuernException(
                    ErrorCode.STALE, "It has lost the start of chunk " + Chunk.name(piece.chunk()) + ".");
        }
        if (piece.offset() == writer.length()) {
            writer.append(data, piece.checksums());
            if (piece.last()) {
                writer.seal();
                closeWriter();
            }
        }
    }

    void touch() {
        activeAtNanos = System.nanoTime();
    }

    boolean isIdleFor(Duration time) {
        return System.nanoTime() - activeAtNanos > time.toNanos();
    }

    CompletableFuture<Void> abandon() {
        return enqueue(this::closeWriter);
    }

    private void closeWriter() {
        if (writer != null) {
            writer.close();
            writer = null;
        }
    }

    private synchronized CompletableFuture<Void> enqueue(Runnable step) {
        tail = tail.exceptionally(_ -> null).thenRunAsync(step, threads);
        return tail;
    }
}
