package quern.common.store.client;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ReplicaFile;

/** Reads any bytes of a local replica. Whole blocks go straight to the caller's buffer. */
final class LocalReader implements Closeable {
    private final Chunk chunk;
    private final ReplicaFile file;

    /** The block that a read last took only a part of. */
    private ByteBuffer block = ByteBuffer.allocate(0);

    private int blockStart = -1;

    LocalReader(Chunk chunk, ReplicaFile file) {
        this.chunk = chunk;
        this.file = file;
    }

    Chunk chunk() {
        return chunk;
    }

    /** Reads at least one byte, or throws and leaves the target's position alone. */
    int read(ByteBuffer target, int offset) throws IOException {
        int start = offset & -Checksums.BLOCK_BYTES;
        int whole = start == offset ? file.readBlocks(target, offset) : 0;
        if (whole > 0) {
            return whole;
        }
        if (blockStart != start) {
            block = block.capacity() == 0 ? ByteBuffer.allocate(Checksums.BLOCK_BYTES) : block.clear();
            file.readBlocks(block, start);
            blockStart = start;
        }
        int bytes = Math.min(target.remaining(), block.position() - (offset - start));
        target.put(block.array(), offset - start, bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
