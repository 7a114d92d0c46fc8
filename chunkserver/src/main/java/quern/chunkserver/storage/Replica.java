package quern.chunkserver.storage;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import quern.common.store.Chunk;

/** Where a sealed replica lies: in a file of its own, or at {@code start} in a pack. */
record Replica(Chunk chunk, Volume volume, @Nullable Pack pack, int start) {
    Path file() {
        return pack == null ? volume.fileOf(chunk) : pack.file();
    }

    /** Accounts for the replica's going. A pack gives its space back later. */
    void discard() {
        if (pack == null) {
            volume.space().add(-ReplicaWriter.storedBytes(chunk));
        } else {
            pack.release(chunk);
        }
    }
}
