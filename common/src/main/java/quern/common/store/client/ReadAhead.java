package quern.common.store.client;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.rpc.Reply;
import quern.common.store.Checksums;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.ReadPiece;
import quern.common.store.LocatedChunk;

/** Consecutive pieces of a file that have been asked of nodes. */
final class ReadAhead {
    private static final int WINDOW_BYTES = 3 * ChunkProtocol.PIECE_BYTES;
    private static final int WINDOW_PIECES = 64;

    /** A node that takes this long over a piece is passed over while another has the chunk. */
    private static final long LAG_NANOS = 200_000_000;

    private record Fetch(long start, NodeRef node, ReadPiece piece, CompletableFuture<Reply<Done>> reply) {
        long end() {
            return start + piece.length();
        }
    }

    private final NodeCalls calls;
    private final ReplicaChooser replicas;
    private final BiPredicate<LocatedChunk, NodeRef> isLocal;
    private final long rangeEnd;
    private final Deque<Fetch> fetches = new ArrayDeque<>();

    /** The bytes of the first fetch, once they have passed their checksums. */
    private @Nullable ByteBuffer verified;

    ReadAhead(NodeCalls calls, ReplicaChooser replicas, BiPredicate<LocatedChunk, NodeRef> isLocal, long rangeEnd) {
        this.calls = calls;
        this.replicas = replicas;
        this.isLocal = isLocal;
        this.rangeEnd = rangeEnd;
    }

    /** Bytes from the position on, valid until the next call; or null if a replica failed, which has been noted. */
    @Nullable
    ByteBuffer bytesAt(long position, LocatedChunk located, NodeRef node) {
        while (!fetches.isEmpty()
                && (position < fetches.getFirst().start()
                        || position >= fetches.getFirst().end())) {
            dropFirst();
        }
        if (fetches.isEmpty()) {
            fetch(position, located, node);
        }
        Fetch first = fetches.getFirst();
        if (verified == null) {
            fillWindow();
            try {
                long start = System.nanoTime();
                ByteBuf payload = Futures.await(first.reply()).payload();
                if (System.nanoTime() - start > LAG_NANOS) {
                    replicas.lagged(first.node());
                }
                verified = verify(first.piece(), payload);
            } catch (QuernException e) {
                clear();
                replicas.failed(first.piece().chunk(), first.node(), e);
                return null;
            }
        }
        return verified.slice((int) (position - first.start()), (int) (first.end() - position));
    }

    private void fillWindow() {
        long next = fetches.getLast().end();
        long windowEnd = Math.min(rangeEnd, fetches.getFirst().start() + WINDOW_BYTES);
        while (next < windowEnd && fetches.size() < WINDOW_PIECES) {
            LocatedChunk located = replicas.listedAt(next);
            NodeRef node = located == null ? null : replicas.best(located);
            if (located == null || node == null || isLocal.test(located, node)) {
                return;
            }
            fetch(next, located, node);
            next = fetches.getLast().end();
        }
    }

    private void fetch(long position, LocatedChunk located, NodeRef node) {
        int offset = (int) (position - located.offset()) & -Checksums.BLOCK_BYTES;
        long start = located.offset() + offset;
        int blocks = Checksums.blocksIn(Math.clamp(rangeEnd - start, 1, ChunkProtocol.PIECE_BYTES));
        int length = Math.min(blocks * Checksums.BLOCK_BYTES, located.chunk().length() - offset);
        ReadPiece piece = new ReadPiece(node.id(), located.chunk(), offset, length);
        fetches.add(new Fetch(start, node, piece, calls.read(node, piece)));
    }

    private static ByteBuffer verify(ReadPiece piece, ByteBuf payload) {
        ByteBuffer bytes = payload.nioBuffer();
        int[] checksums = Checksums.decode(piece.chunk(), bytes);
        ByteBuffer data = bytes.position(bytes.position() + checksums.length * Integer.BYTES)
                .slice();
        if (data.remaining() != piece.length()) {
            throw Checksums.corrupt(piece.chunk().id(), "it has the wrong length");
        }
        Checksums.verify(piece.chunk().id(), checksums, piece.offset(), data);
        return data;
    }

    private void dropFirst() {
        Reply.discard(fetches.removeFirst().reply());
        verified = null;
    }

    void clear() {
        while (!fetches.isEmpty()) {
            dropFirst();
        }
    }
}
