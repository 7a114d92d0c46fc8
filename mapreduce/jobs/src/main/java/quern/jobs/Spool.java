package quern.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.api.Bytes;

/** Holds one key's values so that they can be read again and again: a block in memory, and any more on disk. */
final class Spool implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 20;

    private final Bytes view = Bytes.movable(UTF_8);
    private final List<Integer> spilledBlocks = new ArrayList<>();
    private ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
    private @Nullable Path directory;
    private @Nullable FileChannel file;
    private int nextBlock;

    void spillTo(Path scratch) {
        directory = scratch;
    }

    /** Replaces what it holds. */
    void fill(Iterable<Bytes> values) throws IOException {
        spilledBlocks.clear();
        block.clear();
        for (Bytes value : values) {
            int bytes = Integer.BYTES + value.length();
            if (bytes > block.remaining() && block.position() > 0) {
                spill();
            }
            if (bytes > block.capacity()) {
                block = ByteBuffer.allocate(bytes);
            }
            block.putInt(value.length()).put(value.array(), value.offset(), value.length());
        }
        if (!spilledBlocks.isEmpty()) {
            spill();
        }
        block.flip();
    }

    private void spill() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile(requireNonNull(directory), "spool", ""), READ, WRITE, DELETE_ON_CLOSE);
        }
        if (spilledBlocks.isEmpty()) {
            file.truncate(0);
        }
        spilledBlocks.add(block.flip().limit());
        while (block.hasRemaining()) {
            file.write(block);
        }
        block.clear();
    }

    boolean isEmpty() {
        return spilledBlocks.isEmpty() && block.limit() == 0;
    }

    void rewind() throws IOException {
        nextBlock = 0;
        block.rewind();
        if (!spilledBlocks.isEmpty()) {
            requireNonNull(file).position(0);
            block.limit(0);
        }
    }

    boolean hasNext() {
        return block.hasRemaining() || nextBlock < spilledBlocks.size();
    }

    /** Valid until the next call. */
    @SuppressWarnings("ByteBufferBackingArray") // The block is allocated here, so it starts at its array's start.
    Bytes next() throws IOException {
        if (!block.hasRemaining()) {
            block.clear().limit(spilledBlocks.get(nextBlock++));
            while (block.hasRemaining()) {
                if (requireNonNull(file).read(block) < 0) {
                    throw new EOFException("A join's scratch file has been cut short.");
                }
            }
            block.flip();
        }
        int length = block.getInt();
        view.moveTo(block.array(), block.position(), length);
        block.position(block.position() + length);
        return view;
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
