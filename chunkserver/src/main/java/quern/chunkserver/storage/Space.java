package quern.chunkserver.storage;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.ChunkServerSettings;
import quern.common.settings.Settings;
import quern.common.settings.Units;
import quern.common.store.ChunkProtocol;

/** How much one directory may still take. */
final class Space {
    private static final long MAX_DEFAULT_RESERVE = 2L << 30;

    private final Path directory;
    private final FileStore fileSystem;
    private final long reserve;
    private final long capacity;
    private final AtomicLong used = new AtomicLong();
    private volatile long usable;

    Space(Path directory, Settings settings) throws IOException {
        this.directory = directory;
        fileSystem = Files.getFileStore(directory);
        long chosenReserve = settings.get(ChunkServerSettings.DISK_RESERVE);
        reserve = chosenReserve > 0 ? chosenReserve : Math.min(fileSystem.getTotalSpace() / 20, MAX_DEFAULT_RESERVE);
        long chosenCapacity = settings.get(ChunkServerSettings.DIR_CAPACITY);
        capacity = chosenCapacity > 0 ? chosenCapacity : Long.MAX_VALUE;
        measure();
    }

    void measure() throws IOException {
        usable = fileSystem.getUsableSpace();
    }

    /** As last measured. */
    long free() {
        return Math.max(0, Math.min(usable - reserve, capacity - used.get()));
    }

    /** Whether a failed write is explained by a lack of space, rather than by a fault. */
    boolean isExhausted() {
        try {
            measure();
            return usable < 2L * ChunkProtocol.PIECE_BYTES;
        } catch (IOException e) {
            return false;
        }
    }

    void require(long bytes) throws IOException {
        measure();
        if (free() < bytes) {
            throw full();
        }
    }

    void add(long bytes) {
        used.addAndGet(bytes);
    }

    QuernException full() {
        return new QuernException(
                ErrorCode.NO_SPACE, directory + " is full: it has room for " + Units.formatSize(free()) + " more.");
    }
}
