package quern.engine.run;

import static quern.engine.run.RunWriter.BLOCK_BYTES;
import static quern.engine.run.RunWriter.BLOCK_HEADER_BYTES;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.util.function.IntConsumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import quern.engine.failure.TaskAbort;
import quern.engine.memory.Words;

/** Reads one run, verifying each block before any of its records is seen. A run in memory is read in place. */
final class RunReader extends Cursor implements Closeable {
    private final Run run;
    private final IntConsumer onBlock;
    private final CRC32C checksum = new CRC32C();
    private @Nullable FileChannel file;
    private byte[] block = {};
    private byte[] rebuilt = {};
    private long consumed;
    private int position;
    private int blockEnd;

    /** The listener hears the size of each block that is read. */
    RunReader(Run run, IntConsumer onBlock) {
        this.run = run;
        this.onBlock = onBlock;
    }

    @Override
    public boolean next() {
        boolean startsBlock = position == blockEnd;
        if (startsBlock && !nextBlock()) {
            return false;
        }
        sharedColumns = varint();
        keyLength = varint();
        valueLength = varint();
        int omitted = startsBlock ? 0 : sharedBytes();
        int stored = keyLength + valueLength - omitted;
        if (omitted == 0) {
            moveTo(block, position);
        } else {
            keepStart(omitted, omitted + stored);
            System.arraycopy(block, position, rebuilt, omitted, stored);
        }
        position += stored;
        return true;
    }

    /** Has the previous pair's first bytes start an array in which there is room for this one. */
    @SuppressWarnings("ReferenceEquality")
    private void keepStart(int count, int room) {
        if (rebuilt.length < room) {
            rebuilt = new byte[2 * room];
        }
        if (array != rebuilt) {
            System.arraycopy(array, offset, rebuilt, 0, count);
            moveTo(rebuilt, 0);
        }
    }

    private int varint() {
        int next = block[position++];
        if (next >= 0) {
            return next;
        }
        int value = next & 0x7F;
        for (int shift = 7; next < 0; shift += 7) {
            next = block[position++];
            value |= (next & 0x7F) << shift;
        }
        return value;
    }

    /** The buffer that reading the run takes: a block, which is larger than usual only to hold a large record. */
    static int bufferBytes(Run.InFile run) throws IOException {
        int largest = BLOCK_BYTES;
        try (RunReader reader = new RunReader(run, _ -> {})) {
            while (run.bytes() - reader.consumed > BLOCK_BYTES) {
                int length = reader.readHeader();
                largest = Math.max(largest, length);
                reader.consumed += BLOCK_HEADER_BYTES + length;
            }
        }
        return largest;
    }

    /** Returns the next block's length, and leaves the position at its header. */
    private int readHeader() {
        long left = run.bytes() - consumed;
        verify(left > BLOCK_HEADER_BYTES);
        position = fetch(consumed, BLOCK_HEADER_BYTES);
        int length = Words.getInt(block, position);
        verify(length > 0 && length <= left - BLOCK_HEADER_BYTES);
        return length;
    }

    private boolean nextBlock() {
        if (consumed == run.bytes()) {
            return false;
        }
        int length = readHeader();
        int expected = Words.getInt(block, position + Integer.BYTES);
        position = fetch(consumed + BLOCK_HEADER_BYTES, length);
        blockEnd = position + length;
        checksum.reset();
        checksum.update(block, position, length);
        verify((int) checksum.getValue() == expected);
        consumed += BLOCK_HEADER_BYTES + length;
        onBlock.accept(BLOCK_HEADER_BYTES + length);
        return true;
    }

    /** Brings bytes of the run into memory, and returns where they start. */
    private int fetch(long from, int length) {
        return switch (run) {
            case Run.InMemory held -> {
                block = held.array();
                yield held.offset() + (int) from;
            }
            case Run.InFile stored -> {
                read(stored, from, length);
                yield 0;
            }
        };
    }

    private void read(Run.InFile stored, long from, int length) {
        if (block.length < length) {
            block = new byte
                    [length == BLOCK_HEADER_BYTES
                            ? length
                            : Math.max(length, (int) Math.min(BLOCK_BYTES, run.bytes()))];
        }
        try {
            if (file == null) {
                file = FileChannel.open(stored.file());
            }
            for (int at = 0; at < length; ) {
                int count = file.read(
                        ByteBuffer.wrap(block, at, Math.min(BLOCK_BYTES, length - at)), stored.offset() + from + at);
                verify(count > 0);
                at += count;
            }
        } catch (NoSuchFileException e) {
            throw TaskAbort.corrupt(run.source());
        } catch (IOException e) {
            throw TaskAbort.environment(e);
        }
    }

    private void verify(boolean intact) {
        if (!intact) {
            throw TaskAbort.corrupt(run.source());
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
