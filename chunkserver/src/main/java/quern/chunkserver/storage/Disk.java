package quern.chunkserver.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Every way in which replicas are changed on a disk, so that a test can cut the power between any two steps. */
public interface Disk {
    /** Bulk writes start at a multiple of this, and all but a file's last are a multiple of it long. */
    int ALIGNMENT = 4096;

    /** A new file. Its bytes are durable once it is synced, and its name once its directory is. */
    interface Output extends Closeable {
        /** Leaves the buffer's position alone. */
        void write(ByteBuffer bytes, long position) throws IOException;

        void sync() throws IOException;
    }

    Output create(Path file) throws IOException;

    /** A file for aligned writes of up to a piece each, which may bypass the page cache. */
    Output createBulk(Path file) throws IOException;

    /** Atomic, replacing what is at the target. */
    void rename(Path from, Path to) throws IOException;

    void deleteIfExists(Path file) throws IOException;

    /** Forces a directory's entries, or a file's bytes, to the disk. */
    void sync(Path path) throws IOException;
}
