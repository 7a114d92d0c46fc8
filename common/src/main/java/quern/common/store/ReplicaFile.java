package quern.common.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;

/** A replica on a local disk, open for reading. It hands out no byte that has not passed its checksum. */
public final class ReplicaFile implements Closeable {
    /** The JDK reads into the heap through a buffer of the same size, which should stay in the processor's cache. */
    private static final int HEAP_STEP_BYTES = 4 * Checksums.BLOCK_BYTES;

    private final FileChannel file;
    private final Chunk chunk;
    private final int[] checksums;
    private final long dataStart;

    private ReplicaFile(FileChannel file, long start, Chunk chunk) throws IOException {
        this.file = file;
        this.chunk = chunk;
        ByteBuffer head = ByteBuffer.allocate(ReplicaHeader.tight(chunk).dataOffset());
        fill(head, start);
        ReplicaHeader header = ReplicaHeader.parse(head.flip());
        if (header == null || !header.chunk().equals(chunk)) {
            throw Checksums.corrupt(chunk.id(), "its header is wrong");
        }
        checksums = Checksums.decode(chunk, head.position(ReplicaHeader.BYTES));
        ByteBuffer gap = ByteBuffer.allocate(Math.max(0, header.dataOffset() - head.capacity()));
        fill(gap, start + head.capacity());
        if (!Arrays.equals(gap.array(), new byte[gap.capacity()])) {
            throw Checksums.corrupt(chunk.id(), "its header is wrong");
        }
        dataStart = start + header.dataOffset();
    }

    /** Opens the replica whose header is at {@code start}, which must be of exactly this chunk. */
    public static ReplicaFile open(Path path, long start, Chunk chunk) throws IOException {
        FileChannel file = FileChannel.open(path);
        try {
            return new ReplicaFile(file, start, chunk);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public int[] checksums() {
        return checksums;
    }

    /** Reads as many whole blocks as fit, from an offset where one starts, and says how many bytes that was. */
    public int readBlocks(ByteBuffer target, int offset) throws IOException {
        int left = chunk.length() - offset;
        int bytes = left <= target.remaining() ? left : target.remaining() & -Checksums.BLOCK_BYTES;
        int step = target.isDirect() ? bytes : HEAP_STEP_BYTES;
        for (int done = 0; done < bytes; done += step) {
            ByteBuffer blocks = target.slice(target.position() + done, Math.min(step, bytes - done));
            fill(blocks, dataStart + offset + done);
            Checksums.verify(chunk.id(), checksums, offset + done, blocks.flip());
        }
        target.position(target.position() + bytes);
        return bytes;
    }

    private void fill(ByteBuffer empty, long position) throws IOException {
        while (empty.hasRemaining()) {
            if (file.read(empty, position + empty.position()) < 0) {
                throw Checksums.corrupt(chunk.id(), "its file is cut short");
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
