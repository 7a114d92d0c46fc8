package quern.common.store.client;

import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Futures;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol.Fault;
import quern.common.store.ChunkProtocol.KeepChunk;
import quern.common.store.ChunkProtocol.PieceAck;
import quern.common.store.ChunkProtocol.WritePiece;
import quern.common.store.LocatedChunk;
import quern.common.store.WriteProtocol.Placement;
import quern.common.store.WriteProtocol.WrittenChunk;

/** One chunk on its way through a pipeline, with the pieces that might have to be sent again. */
final class ChunkUpload {
    /** A piece and the answer to its latest sending. */
    final class Piece {
        private final int offset = length;
        private final ByteBuf data;
        private final int[] pieceChecksums;
        private final boolean last;
        private CompletableFuture<PieceAck> ack;

        private Piece(ByteBuf data, boolean last) {
            this.data = data;
            this.last = last;
            pieceChecksums = Checksums.of(data.nioBuffer());
            ack = send();
        }

        private CompletableFuture<PieceAck> send() {
            WritePiece piece = new WritePiece(pipeline, id, offset, pieceChecksums, last);
            return context.calls().write(piece, data.retainedDuplicate());
        }

        ChunkUpload upload() {
            return ChunkUpload.this;
        }

        int heldBytes() {
            return data.capacity();
        }

        @Nullable
        Fault awaitFault() {
            return Futures.await(ack).fault();
        }
    }

    private final ClientContext context;
    private final Deque<Piece> held = new ArrayDeque<>();
    private volatile long id;
    private volatile List<NodeRef> pipeline;
    private int[] checksums = {};
    private int length;
    private int faults;
    private boolean lostNode;
    private boolean sealed;

    ChunkUpload(ClientContext context, Placement placement) {
        this.context = context;
        id = placement.chunk();
        pipeline = placement.pipeline();
    }

    /** Sends the next piece, taking ownership of it. */
    Piece add(ByteBuf data, boolean last) {
        Piece piece = new Piece(data, last);
        held.add(piece);
        checksums = Checksums.concat(checksums, piece.pieceChecksums);
        length += data.readableBytes();
        return piece;
    }

    /** A chunk's only copy could not be read back from a node that died, so it is held until it is sealed. */
    void acknowledged(Piece piece) {
        sealed = piece.last;
        if (sealed) {
            release();
        } else if (pipeline.size() > 1 || lostNode || context.isOwn(pipeline.getFirst())) {
            while (held.contains(piece)) {
                held.removeFirst().data.release();
            }
        }
    }

    /** May be called from any thread. */
    void keepAlive() {
        pipeline.forEach(node -> context.calls().call(node, new KeepChunk(id)));
    }

    int countFault() {
        return ++faults;
    }

    boolean holdsAllPieces() {
        return held.getFirst().offset == 0;
    }

    /** Sends what is held to other nodes, under another id. */
    void moveTo(Placement placement) {
        id = placement.chunk();
        pipeline = placement.pipeline();
        lostNode = false;
        resend();
    }

    /** Goes on with the nodes that are left, if any are. */
    boolean continueWithout(String node) {
        pipeline = pipeline.stream().filter(member -> !member.id().equals(node)).toList();
        lostNode = true;
        if (!pipeline.isEmpty()) {
            resend();
        }
        return !pipeline.isEmpty();
    }

    /** Empties a sealed chunk, to be written again elsewhere. */
    void startOver(Placement placement) {
        moveTo(placement);
        checksums = new int[0];
        length = 0;
        sealed = false;
    }

    private void resend() {
        held.forEach(piece -> piece.ack = piece.send());
    }

    boolean isShortOfCopies() {
        return sealed && lostNode;
    }

    void acceptCopies() {
        lostNode = false;
    }

    boolean isDone() {
        return sealed && !lostNode;
    }

    int length() {
        return length;
    }

    LocatedChunk located() {
        return new LocatedChunk(new Chunk(id, length, Checksums.digest(checksums)), 0, pipeline);
    }

    WrittenChunk written() {
        return new WrittenChunk(
                located().chunk(), pipeline.stream().map(NodeRef::id).toList());
    }

    void release() {
        held.forEach(piece -> piece.data.release());
        held.clear();
    }
}
