package quern.master.consensus;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.RaftServerConfigKeys.Log.CorruptionPolicy;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import quern.common.io.DurableFiles;
import quern.common.io.FileTrees;

/** The segments of Ratis's log, while Ratis is not running. */
record LogFiles(Path directory) {
    boolean isEmpty() throws IOException {
        return segments().isEmpty();
    }

    void forEach(Consumer<LogEntryProto> visitor) throws IOException {
        for (LogSegmentPath segment : segments()) {
            read(segment, visitor);
        }
    }

    /**
     * Deletes a log that ends before the snapshot, as a crash just after the snapshot's arrival leaves it. Ratis would
     * keep its last segment, and then fail on the gap to the next entry.
     */
    void dropIfBefore(long snapshotIndex) throws IOException {
        List<LogSegmentPath> segments = segments();
        AtomicLong end = new AtomicLong(-1);
        for (int i = segments.size() - 1; i >= 0 && end.get() < 0; i--) {
            read(segments.get(i), entry -> end.set(entry.getIndex()));
        }
        if (end.get() < snapshotIndex) {
            for (LogSegmentPath segment : segments) {
                Files.delete(segment.getPath());
            }
            DurableFiles.sync(directory);
        }
    }

    private List<LogSegmentPath> segments() throws IOException {
        return FileTrees.list(directory).stream()
                .map(LogSegmentPath::matchLogSegment)
                .filter(Objects::nonNull)
                .sorted(Comparator.comparing(LogSegmentPath::getStartEnd))
                .toList();
    }

    private static void read(LogSegmentPath segment, Consumer<LogEntryProto> visitor) throws IOException {
        LogSegment.readSegmentFile(
                segment.getPath().toFile(),
                segment.getStartEnd(),
                RaftOptions.MAX_MESSAGE,
                CorruptionPolicy.EXCEPTION,
                null,
                visitor);
    }
}
