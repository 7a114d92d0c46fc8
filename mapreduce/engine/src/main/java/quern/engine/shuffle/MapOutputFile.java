package quern.engine.shuffle;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.engine.memory.TaskMemory;
import quern.engine.run.Run;
import quern.engine.run.RunWriter;

/**
 * A map's output: an index, then one run for each partition.
 *
 * <pre>
 * "QMAP" | int32 version | (int64 offset | int64 length | int32 CRC32C of the partition's number and these two)*
 * </pre>
 */
public final class MapOutputFile {
    private static final int MAGIC = 0x514D4150;
    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 8;
    private static final int ENTRY_BYTES = 20;

    /** Writes one partition's records. */
    @FunctionalInterface
    interface Partitions {
        /** Returns the position after the run. */
        long write(int partition, RunWriter writer) throws IOException;
    }

    /** A finished file. */
    public record Contents(Path file, List<Segment> segments, long digest) {
        public Run run(int partition) {
            return new Run.InFile(
                    file,
                    segments.get(partition).offset(),
                    segments.get(partition).bytes(),
                    null);
        }

        public long bytes() {
            return segments.stream().mapToLong(Segment::bytes).sum();
        }
    }

    private MapOutputFile() {}

    /** Where a partition lies. Fails as corrupt if the index is damaged. */
    public static Segment segment(FileChannel file, int partition) throws IOException {
        ByteBuffer entry = ByteBuffer.allocate(ENTRY_BYTES);
        if (partition >= 0 && file.read(entry, HEADER_BYTES + (long) partition * ENTRY_BYTES) == ENTRY_BYTES) {
            Segment segment = new Segment(entry.flip().getLong(), entry.getLong());
            if (entry.getInt() == checksum(partition, segment)) {
                return segment;
            }
        }
        throw new QuernException(
                ErrorCode.CORRUPT, "A map output's index has no intact entry for partition " + partition + ".");
    }

    static Contents write(Path file, int count, TaskMemory memory, Partitions partitions) throws IOException {
        ByteBuffer index = ByteBuffer.allocate(HEADER_BYTES + count * ENTRY_BYTES)
                .putInt(MAGIC)
                .putInt(VERSION);
        List<Segment> segments = new ArrayList<>(count);
        long start = index.capacity();
        try (RunWriter writer = new RunWriter(file, start, memory)) {
            for (int partition = 0; partition < count; partition++) {
                Segment segment = new Segment(start, partitions.write(partition, writer) - start);
                index.putLong(segment.offset()).putLong(segment.bytes()).putInt(checksum(partition, segment));
                segments.add(segment);
                start += segment.bytes();
            }
            writer.writeHeader(index.flip());
            return new Contents(file, segments, writer.digest());
        }
    }

    private static int checksum(int partition, Segment segment) {
        CRC32C checksum = new CRC32C();
        checksum.update(ByteBuffer.allocate(ENTRY_BYTES)
                .putInt(partition)
                .putLong(segment.offset())
                .putLong(segment.bytes())
                .flip());
        return (int) checksum.getValue();
    }
}
