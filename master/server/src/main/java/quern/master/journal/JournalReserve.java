package quern.master.journal;

import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.settings.Units;

/** The last space on the master's disk. Writers and backups may not use it, so that files can still be removed. */
public final class JournalReserve {
    /** Less than nodes leave free, so that on a shared disk they are full first. */
    private static final long MAX_DEFAULT_BYTES = 256 << 20;

    private final Path directory;
    private final FileStore disk;
    private final long bytes;

    public JournalReserve(Path directory, Settings settings) throws IOException {
        this.directory = directory;
        disk = Files.getFileStore(directory);
        long chosen = settings.get(StoreSettings.JOURNAL_RESERVE);
        bytes = chosen > 0 ? chosen : Math.min(disk.getTotalSpace() / 50, MAX_DEFAULT_BYTES);
    }

    /** Throws if nothing but the reserve is left. */
    public void check() {
        long free;
        try {
            free = disk.getUsableSpace();
        } catch (IOException e) {
            throw QuernException.from(e);
        }
        if (free < bytes) {
            throw new QuernException(
                    ErrorCode.NO_SPACE,
                    "The master's disk is full: " + directory + " has " + Units.formatSize(free) + " free, and "
                            + Units.formatSize(bytes) + " is kept for its journal. Free some space there.");
        }
    }
}
