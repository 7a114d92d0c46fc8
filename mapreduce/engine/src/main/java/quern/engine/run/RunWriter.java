package quern.engine.run;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32C;
import quern.engine.memory.TaskMemory;
import quern.engine.memory.Words;

/** Writes runs to a file, one after another. The same records always give the same bytes. */
public final class RunWriter implements Closeable {
    static final int BLOCK_BYTES = 128 << 10;
    static final int BLOCK_HEADER_BYTES = 2 * Integer.BYTES;
    private static final int MAX_RECORD_HEADER_BYTES = 15;

    private final FileChannel file;
    private final TaskMemory memory;
    private final byte[] usualBuffer;
    private final CRC32C checksum = new CRC32C();
    private byte[] buffer;
    private long flushedTo;
    private int blockStart;
    private int end = BLOCK_HEADER_BYTES;
    private long digest;

    /** Makes the file, and starts writing at the position. */
    public RunWriter(Path path, long position, TaskMemory memory) throws IOException {
        this.file = FileChannel.open(
                path, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
        this.memory = memory;
        this.flushedTo = position;
        this.usualBuffer = memory.bytes(BLOCK_BYTES, BLOCK_BYTES);
        this.buffer = usualBuffer;
    }

    /** Writes all of the cursor's records as one run, and returns the position after it. */
    public long write(Cursor records) throws IOException {
        while (records.next()) {
            append(records);
        }
        sealBlock();
        digest = Words.hash(digest, flushedTo + blockStart, BLOCK_BYTES);
        return flushedTo + blockStart;
    }

    /** Covers the runs so far, and where each ends. */
    public long digest() {
        return digest;
    }

    /** Fills the room that was left before the first run. */
    public void writeHeader(ByteBuffer header) throws IOException {
        writeAt(header, 0);
    }

    @Override
    public void close() throws IOException {
        try (file) {
            flush();
            memory.giveBack(usualBuffer);
        }
    }

    private void append(Cursor record) throws IOException {
        int length = record.keyLength + record.valueLength;
        int needed = MAX_RECORD_HEADER_BYTES + length;
        if (needed > buffer.length - end) {
            sealBlock();
            flush();
            buffer = needed > BLOCK_BYTES - end ? new byte[end + needed] : usualBuffer;
        }
        int omitted = end == blockStart + BLOCK_HEADER_BYTES ? 0 : record.sharedBytes();
        int at = putVarint(putVarint(putVarint(end, record.sharedColumns), record.keyLength), record.valueLength);
        System.arraycopy(record.array, record.offset + omitted, buffer, at, length - omitted);
        end = at + length - omitted;
    }

    private int putVarint(int position, int value) {
        int at = position;
        int rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            buffer[at++] = (byte) (rest | 0x80);
        }
        buffer[at] = (byte) rest;
        return at + 1;
    }

    private void sealBlock() {
        int length = end - blockStart - BLOCK_HEADER_BYTES;
        if (length > 0) {
            checksum.reset();
            checksum.update(buffer, blockStart + BLOCK_HEADER_BYTES, length);
            Words.putInt(buffer, blockStart, length);
            Words.putInt(buffer, blockStart + Integer.BYTES, (int) checksum.getValue());
            digest = Words.hash(digest, checksum.getValue(), length);
            blockStart = end;
            end += BLOCK_HEADER_BYTES;
        }
    }

    private void flush() throws IOException {
        // In pieces, since the JDK copies each write through a direct buffer of its size.
        for (int at = 0; at < blockStart; at += BLOCK_BYTES) {
            writeAt(ByteBuffer.wrap(buffer, at, Math.min(BLOCK_BYTES, blockStart - at)), flushedTo + at);
        }
        flushedTo += blockStart;
        blockStart = 0;
        end = BLOCK_HEADER_BYTES;
    }

    private void writeAt(ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            at += file.write(bytes, at);
        }
    }
}
