package quern.chunkserver.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ReplicaHeader;

/** Writes a replica that gets a file of its own. It has no name among the sealed ones until it is whole and synced. */
public final class ReplicaWriter implements AutoCloseable {
    /** Room for the header and checksums of the largest chunk, in whole pages. */
    private static final int DATA_OFFSET = 2 * Disk.ALIGNMENT;

    private final ReplicaStore store;
    private final Volume volume;
    private final Disk disk;
    private final long id;
    private final Path temporary;
    private final Disk.Output output;
    private int[] checksums = {};
    private int length;
    private boolean closed;

    ReplicaWriter(ReplicaStore store, Volume volume, Disk disk, long id, boolean bulk) throws IOException {
        this.store = store;
        this.volume = volume;
        this.disk = disk;
        this.id = id;
        temporary = volume.newIncomingFile(id);
        output = bulk ? disk.createBulk(temporary) : disk.create(temporary);
    }

    static int storedBytes(Chunk chunk) {
        return DATA_OFFSET + chunk.length();
    }

    public int length() {
        return length;
    }

    public Chunk chunk() {
        return new Chunk(id, length, Checksums.digest(checksums));
    }

    /** Adds up to a piece. Only the last may end within a block. */
    public void append(ByteBuffer data, int[] dataChecksums) {
        try {
            volume.space().require(data.remaining());
            output.write(data, DATA_OFFSET + length);
        } catch (IOException e) {
            throw volume.explain(e);
        }
        volume.space().add(data.remaining());
        length += data.remaining();
        checksums = Checksums.concat(checksums, dataChecksums);
    }

    /** Makes the replica durable, in place of any that the node has of this chunk. */
    public void seal() {
        Chunk chunk = chunk();
        ByteBuffer header = ByteBuffer.allocate(DATA_OFFSET);
        new ReplicaHeader(chunk, DATA_OFFSET).writeTo(header, checksums);
        try {
            output.write(header.flip(), 0);
            output.sync();
            output.close();
            store.install(temporary, new Replica(chunk, volume, null, 0));
        } catch (IOException e) {
            throw volume.explain(e);
        }
        volume.space().add(DATA_OFFSET);
        closed = true;
    }

    /** Throws the replica away unless it is sealed. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            volume.space().add(-length);
            Volume.closeQuietly(output);
            Volume.closeQuietly(() -> disk.deleteIfExists(temporary));
        }
    }
}
