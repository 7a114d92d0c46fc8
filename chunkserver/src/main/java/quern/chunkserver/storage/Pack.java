package quern.chunkserver.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ReplicaHeader;

/** A file of small replicas, one after another. Only the process that made it ever appends to it. */
final class Pack {
    /** A replica found whole in a pack. */
    record Entry(Chunk chunk, int start, ByteBuffer stored) {}

    private final Path file;
    private final AtomicInteger liveBytes = new AtomicInteger();
    private volatile int size;

    Pack(Path file, int size) {
        this.file = file;
        this.size = size;
    }

    /** A replica as a pack stores it. */
    static ByteBuffer encode(Chunk chunk, ByteBuffer data) {
        int[] checksums = Checksums.of(data);
        if (Checksums.digest(checksums) != chunk.digest()) {
            throw Checksums.corrupt(chunk.id(), "it changed on its way");
        }
        ReplicaHeader header = ReplicaHeader.tight(chunk);
        ByteBuffer stored = ByteBuffer.allocate(header.storedBytes());
        header.writeTo(stored, checksums);
        return stored.put(data.slice()).flip();
    }

    /** Steps over whatever is damaged or torn, so that it costs no more than the replicas that it touches. */
    List<Entry> scan() throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        List<Entry> entries = new ArrayList<>();
        int start = 0;
        while (start < bytes.limit()) {
            ReplicaHeader header = ReplicaHeader.parse(bytes.position(start));
            if (header == null || header.storedBytes() > bytes.remaining()) {
                start++;
                continue;
            }
            ByteBuffer stored = bytes.slice(start, header.storedBytes());
            if (isIntact(header, stored)) {
                entries.add(new Entry(header.chunk(), start, stored));
            }
            start += header.storedBytes();
        }
        return entries;
    }

    private static boolean isIntact(ReplicaHeader header, ByteBuffer stored) {
        int[] checksums =
                Checksums.of(stored.slice(header.dataOffset(), header.chunk().length()));
        return Checksums.digest(checksums) == header.chunk().digest()
                && stored.slice(ReplicaHeader.BYTES, header.dataOffset() - ReplicaHeader.BYTES)
                        .equals(ByteBuffer.wrap(Checksums.encode(checksums)));
    }

    Path file() {
        return file;
    }

    int size() {
        return size;
    }

    void growTo(int bytes) {
        size = bytes;
    }

    void retain(Chunk chunk) {
        liveBytes.addAndGet(ReplicaHeader.tight(chunk).storedBytes());
    }

    void release(Chunk chunk) {
        liveBytes.addAndGet(-ReplicaHeader.tight(chunk).storedBytes());
    }

    boolean hasLiveReplicas() {
        return liveBytes.get() > 0;
    }

    boolean isWorthCompacting() {
        return liveBytes.get() <= size - size / 4;
    }
}
