package quern.master.namespace;

import java.util.Arrays;
import java.util.List;
import quern.common.store.FileProtocol.Usage;
import quern.common.store.FileStatus;
import quern.master.replica.StoredChunk;

/** A file: a list of chunks, each of which it holds a reference to. */
public final class FileEntry extends Entry {
    private StoredChunk[] chunks = {};
    private long size;
    int replicas;

    FileEntry(long id, int replicas) {
        super(id);
        this.replicas = replicas;
    }

    /** As they are now: a later append does not show in the list. */
    public List<StoredChunk> chunks() {
        return Arrays.asList(chunks);
    }

    public long size() {
        return size;
    }

    public int replicas() {
        return replicas;
    }

    void add(List<StoredChunk> more) {
        int count = chunks.length;
        chunks = Arrays.copyOf(chunks, count + more.size());
        for (StoredChunk chunk : more) {
            chunks[count++] = chunk;
            size += chunk.length();
        }
    }

    @Override
    public Usage usage() {
        return new Usage(1, 0, size, size * replicas);
    }

    @Override
    FileStatus status(String path) {
        return new FileStatus(path, false, size, replicas, modifiedMillis);
    }
}
