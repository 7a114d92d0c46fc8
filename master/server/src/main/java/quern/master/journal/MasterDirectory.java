package quern.master.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import quern.common.io.DurableFiles;
import quern.common.io.FileTrees;

/** Where a master keeps what. Its metadata is either a journal of its own, or its share of a group's. */
public record MasterDirectory(Path path) {
    public Path journal() {
        return path.resolve("journal");
    }

    public boolean hasJournal() {
        return Files.exists(journal());
    }

    public Path group() {
        return path.resolve("group");
    }

    /** A group's member keeps its working copy of the tables here. */
    public Path tables() {
        return path.resolve("group-tables");
    }

    public Path backups() {
        return path.resolve("backups");
    }

    /** A free name, for a directory that is to appear whole. */
    public Path scratch() throws IOException {
        Path scratch = path.resolve("restoring");
        FileTrees.delete(scratch);
        return scratch;
    }

    /** Deletes a directory so that a crash leaves all or nothing of it in place. */
    public void discard(Path directory) throws IOException {
        if (Files.exists(directory)) {
            Path doomed = path.resolve("discarding");
            FileTrees.delete(doomed);
            DurableFiles.move(directory, doomed);
            FileTrees.delete(doomed);
        }
    }
}
