package quern.common.store.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.Fault;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.common.store.WriteProtocol.Placement;
import quern.common.store.client.ChunkUpload.Piece;

/**
 * The pieces that one write has in flight, of however many chunks and files, and their recovery.
 *
 * <p>When a node fails, a chunk that is still wholly in memory goes to a new pipeline. A larger one is finished on the
 * surviving nodes, then read back from them and written to a new pipeline. So a writer holds a window, not a chunk.
 */
final class UploadWindow {
    private static final int WINDOW_BYTES = 5 * ChunkProtocol.PIECE_BYTES;
    private static final int WINDOW_PIECES = 512;

    private final ClientContext context;
    private final WriteLease lease;
    private final Function<LocatedFile, SeekableByteChannel> opener;
    private final Deque<Piece> inFlight = new ArrayDeque<>();
    private final Deque<ChunkUpload> shortOfCopies = new ArrayDeque<>();
    private int bytesInFlight;

    UploadWindow(ClientContext context, WriteLease lease, Function<LocatedFile, SeekableByteChannel> opener) {
        this.context = context;
        this.lease = lease;
        this.opener = opener;
    }

    ChunkUpload beginChunk() {
        return new ChunkUpload(context, lease.nextPlacement());
    }

    /** Takes ownership of the data, and waits while the window is full. */
    void send(ChunkUpload upload, ByteBuf data, boolean last) throws IOException {
        push(upload, data, last);
        restoreCopies();
    }

    /** Waits until every chunk whose last piece was sent is durable. */
    void drain() throws IOException {
        while (!inFlight.isEmpty()) {
            settleOldest();
            restoreCopies();
        }
    }

    private void push(ChunkUpload upload, ByteBuf data, boolean last) {
        Piece piece = upload.add(data, last);
        if (last) {
            lease.chunkEnded(upload);
        } else {
            lease.chunkContinues(upload);
        }
        inFlight.add(piece);
        bytesInFlight += piece.heldBytes();
        while (bytesInFlight > WINDOW_BYTES || inFlight.size() > WINDOW_PIECES) {
            settleOldest();
        }
    }

    private void settleOldest() {
        Piece piece = inFlight.getFirst();
        ChunkUpload upload = piece.upload();
        for (Fault fault = piece.awaitFault(); fault != null; fault = piece.awaitFault()) {
            recover(upload, fault);
        }
        inFlight.removeFirst();
        bytesInFlight -= piece.heldBytes();
        upload.acknowledged(piece);
        if (upload.isShortOfCopies()) {
            shortOfCopies.add(upload);
        }
    }

    private void recover(ChunkUpload upload, Fault fault) {
        lease.survive(fault, upload.countFault());
        if (upload.holdsAllPieces()) {
            upload.moveTo(lease.nextPlacement());
        } else if (!upload.continueWithout(fault.node())) {
            throw lease.failure();
        }
    }

    private void restoreCopies() throws IOException {
        for (ChunkUpload upload = shortOfCopies.poll(); upload != null; upload = shortOfCopies.poll()) {
            LocatedChunk survivors = upload.located();
            int copies = survivors.nodes().size();
            Placement placement = lease.nextPlacement();
            if (copies >= lease.terms().minimumCopies()
                    && copies >= placement.pipeline().size()) {
                upload.acceptCopies();
            } else {
                upload.startOver(placement);
                rewrite(survivors, upload);
            }
        }
    }

    private void rewrite(LocatedChunk survivors, ChunkUpload upload) throws IOException {
        int length = survivors.chunk().length();
        LocatedFile file = new LocatedFile("a chunk being written", length, 0, List.of(survivors));
        try (SeekableByteChannel source = opener.apply(file)) {
            while (upload.length() < length) {
                ByteBuffer piece = ByteBuffer.allocate(Math.min(ChunkProtocol.PIECE_BYTES, length - upload.length()));
                while (piece.hasRemaining()) {
                    source.read(piece);
                }
                push(upload, Unpooled.wrappedBuffer(piece.flip()), source.position() == length);
            }
        }
    }

    void release() {
        inFlight.forEach(piece -> piece.upload().release());
        inFlight.clear();
    }
}
