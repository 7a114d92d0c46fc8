package quern.master.journal;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import quern.common.io.DurableFiles;

/**
 * The file that makes a directory a journal. It holds the format's version, and how far the journal has been synced.
 *
 * <p>Neither RocksDB nor Ratis can tell a torn tail from a log that was cut short or lost. This position can: it is written after each
 * sync, so it is never ahead of a sound log, and it needs no sync of its own.
 */
public final class JournalMarker implements Closeable {
    static final String NAME = "QUERN";

    private static final long MAGIC = 0x5155_4552_4E4A_4E4CL; // QUERNJNL
    private static final int POSITION_OFFSET = Long.BYTES + Integer.BYTES;
    private static final int BYTES = POSITION_OFFSET + Long.BYTES;

    private final FileChannel channel;
    private final long syncedAtOpen;

    private JournalMarker(FileChannel channel, long syncedAtOpen) {
        this.channel = channel;
        this.syncedAtOpen = syncedAtOpen;
    }

    public static void create(Path directory) throws IOException {
        DurableFiles.replace(
                directory.resolve(NAME),
                ByteBuffer.allocate(BYTES)
                        .putLong(MAGIC)
                        .putInt(RocksJournal.VERSION)
                        .array());
    }

    public static JournalMarker open(Path directory) throws IOException {
        Path file = directory.resolve(NAME);
        ByteBuffer content = ByteBuffer.wrap(Files.readAllBytes(file));
        if (content.remaining() < BYTES || content.getLong() != MAGIC) {
            throw RocksJournal.damaged(directory, NAME + " does not mark a journal");
        }
        RocksJournal.checkVersion(directory, content.getInt());
        return new JournalMarker(FileChannel.open(file, StandardOpenOption.WRITE), content.getLong());
    }

    public long syncedAtOpen() {
        return syncedAtOpen;
    }

    public void synced(long position) throws IOException {
        channel.write(ByteBuffer.allocate(Long.BYTES).putLong(0, position), POSITION_OFFSET);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
