package quern.common.store.client;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Payloads;
import quern.common.store.Checksums;
import quern.common.store.ChunkProtocol;
import quern.common.store.WriteProtocol;
import quern.common.store.WriteProtocol.WrittenFile;

/** Cuts one file's bytes into chunks and pieces. Closing it sends the last piece, without waiting for an answer. */
final class FileUpload extends OutputStream {
    private final String name;
    private final UploadWindow window;
    private final IntSupplier chunkBytes;
    private final List<ChunkUpload> chunks = new ArrayList<>();
    private @Nullable ChunkUpload current;
    private @Nullable ByteBuf piece;
    private boolean closed;

    /** Set while an operation is under way, so that it stays set if one fails and bytes are missing. */
    private boolean broken;

    FileUpload(String name, UploadWindow window, IntSupplier chunkBytes) {
        this.name = name;
        this.window = window;
        this.chunkBytes = chunkBytes;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        begin();
        int done = 0;
        while (done < length) {
            ByteBuf buffer = piece(length - done, Checksums.BLOCK_BYTES);
            int step = Math.min(length - done, buffer.maxWritableBytes());
            buffer.writeBytes(bytes, offset + done, step);
            done += step;
            sendIfFull(buffer);
        }
        broken = false;
    }

    /** Reads the source to its end, straight into the buffers that are sent. */
    void transferFrom(ReadableByteChannel source, long expectedBytes, LongConsumer progress) throws IOException {
        begin();
        long done = 0;
        while (true) {
            // One byte more than expected leaves room to see the end.
            ByteBuf buffer =
                    piece(done > expectedBytes ? Long.MAX_VALUE : expectedBytes - done + 1, Payloads.SMALL_BYTES);
            buffer.ensureWritable(1);
            int step = source.read(buffer.nioBuffer(buffer.writerIndex(), buffer.writableBytes()));
            if (step < 0) {
                break;
            }
            buffer.writerIndex(buffer.writerIndex() + step);
            done += step;
            sendIfFull(buffer);
            progress.accept(step);
        }
        broken = false;
    }

    private void begin() throws IOException {
        if (closed || broken) {
            throw new IOException("The stream to '" + name + "' " + (broken ? "has failed." : "is closed."));
        }
        broken = true;
    }

    private ByteBuf piece(long expectedBytes, int smallBytes) {
        if (piece == null) {
            int limit = Math.min(
                    ChunkProtocol.PIECE_BYTES, chunkBytes.getAsInt() - (current == null ? 0 : current.length()));
            // Many small files may be in flight together, so one that starts small gets only what it needs.
            piece = chunks.isEmpty() && expectedBytes < Math.min(limit, smallBytes)
                    ? ByteBufAllocator.DEFAULT.directBuffer((int) expectedBytes, limit)
                    : Payloads.allocate(limit);
        }
        return piece;
    }

    private void sendIfFull(ByteBuf buffer) throws IOException {
        if (buffer.maxWritableBytes() == 0) {
            send(buffer, (current == null ? 0 : current.length()) + buffer.readableBytes() == chunkBytes.getAsInt());
        }
    }

    private void send(ByteBuf data, boolean last) throws IOException {
        ChunkUpload chunk = current;
        if (chunk == null) {
            WriteProtocol.checkChunkCount("A file", chunks.size() + 1);
            chunk = window.beginChunk();
            chunks.add(chunk);
        }
        current = last ? null : chunk;
        piece = null;
        window.send(chunk, data, last);
    }

    @Override
    public void close() throws IOException {
        if (closed || broken) {
            return;
        }
        begin();
        if (current != null || (piece != null && piece.isReadable())) {
            send(piece == null ? Unpooled.EMPTY_BUFFER : piece, true);
        }
        dropPiece();
        closed = true;
        broken = false;
    }

    boolean isDone() {
        return closed && chunks.stream().allMatch(ChunkUpload::isDone);
    }

    WrittenFile written(int replicas) {
        if (!isDone()) {
            throw new QuernException(ErrorCode.IO, "Writing '" + name + "' failed, so it cannot be published.");
        }
        return new WrittenFile(
                name, false, replicas, chunks.stream().map(ChunkUpload::written).toList());
    }

    void release() {
        broken = true;
        dropPiece();
        chunks.forEach(ChunkUpload::release);
    }

    private void dropPiece() {
        if (piece != null) {
            piece.release();
            piece = null;
        }
    }
}
