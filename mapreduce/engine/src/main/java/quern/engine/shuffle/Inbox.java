package quern.engine.shuffle;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.engine.memory.Workspace;
import quern.engine.run.Cursor;
import quern.engine.run.Merger;
import quern.engine.run.Run;

/** Holds a reduce's segments: in memory while they fit, and then in a file. */
public final class Inbox implements ShuffleInbox, Closeable {
    private static final int MIN_PAGE_BYTES = 1 << 20;
    private static final int MAX_PAGE_BYTES = 32 << 20;

    private final Workspace workspace;
    private final long bufferBytes;
    private final Map<Integer, SortedMap<Integer, Run>> runsByStageAndTask = new HashMap<>();
    private final List<Merger> mergers = new ArrayList<>();
    private long freeBytes;
    private byte[] page = {};
    private int pageUsed;
    private @Nullable Overflow overflow;
    private long overflowBytes;

    private record Overflow(Path file, FileChannel channel) {}

    public Inbox(Workspace workspace, long budgetBytes) {
        this.workspace = workspace;
        this.bufferBytes = budgetBytes / 8;
        this.freeBytes = budgetBytes - 2 * bufferBytes;
    }

    @Override
    public void addLocal(AttemptId source, Path file, Segment segment) {
        add(source, new Run.InFile(file, segment.offset(), segment.bytes(), source));
    }

    @Override
    public Receiver receive(AttemptId source, long bytes) throws IOException {
        if (bytes <= page.length - pageUsed || addPage(bytes)) {
            Run.InMemory run = new Run.InMemory(page, pageUsed, bytes, source);
            pageUsed += (int) bytes;
            add(source, run);
            return (offset, piece) -> {
                Objects.checkFromIndexSize(offset, piece.remaining(), bytes);
                piece.get(run.array(), run.offset() + (int) offset, piece.remaining());
            };
        }
        if (overflow == null) {
            Path file = workspace.newSpillFile();
            overflow = new Overflow(file, FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        }
        FileChannel channel = overflow.channel();
        Run.InFile run = new Run.InFile(overflow.file(), overflowBytes, bytes, source);
        overflowBytes += bytes;
        add(source, run);
        return (offset, piece) -> {
            Objects.checkFromIndexSize(offset, piece.remaining(), bytes);
            for (long at = run.offset() + offset; piece.hasRemaining(); ) {
                at += channel.write(piece, at);
            }
        };
    }

    /** The size of all that has come. */
    public long bytes() {
        return runsByStageAndTask.values().stream()
                .flatMap(runs -> runs.values().stream())
                .mapToLong(Run::bytes)
                .sum();
    }

    /** What these stages sent, by key and then in the order of stages and tasks. It is closed with the inbox. */
    public Cursor merge(List<Integer> stages, boolean byValueToo, IntConsumer onBlock) throws IOException {
        List<Run> runs = new ArrayList<>();
        stages.forEach(stage -> runs.addAll(
                runsByStageAndTask.getOrDefault(stage, new TreeMap<>()).values()));
        mergers.add(Merger.of(runs, byValueToo, bufferBytes, workspace, onBlock));
        return mergers.getLast();
    }

    @Override
    public void close() throws IOException {
        for (Merger merger : mergers) {
            merger.close();
        }
        if (overflow != null) {
            overflow.channel().close();
        }
    }

    private void add(AttemptId source, Run run) {
        runsByStageAndTask.computeIfAbsent(source.stage(), _ -> new TreeMap<>()).put(source.task(), run);
    }

    private boolean addPage(long bytes) {
        if (bytes > freeBytes) {
            return false;
        }
        long usual = Math.clamp(4L * page.length, MIN_PAGE_BYTES, MAX_PAGE_BYTES);
        page = workspace.memory().bytes((int) Math.clamp(usual, bytes, freeBytes), (int) freeBytes);
        pageUsed = 0;
        freeBytes -= page.length;
        return true;
    }
}
