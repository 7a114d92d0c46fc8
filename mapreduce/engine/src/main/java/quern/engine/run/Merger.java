package quern.engine.run;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import quern.engine.memory.Workspace;

/**
 * Merges runs in a tournament of losers. Of equal records, the earlier run's wins.
 *
 * <p>Matches are decided by offset-value codes. A record's code holds the first column in which it differs from the
 * record that last beat it, or that came before it in its run. The records on the last winner's path were all beaten by
 * that winner, so of two codes the smaller wins, and only a tie needs a look at the bytes.
 */
public final class Merger extends Cursor implements Closeable {
    private static final int MIN_OPEN_FILES = 2;
    private static final int MAX_OPEN_FILES = 256;

    private static final long EQUAL = Long.MIN_VALUE;
    private static final long ENDED = Long.MAX_VALUE;

    /** A column's index is counted down from this, so that the record that shares more has the smaller code. */
    private static final long FIRST_COLUMN = ENDED >> COLUMN_BITS;

    private final RunReader[] readers;
    private final boolean byValueToo;
    private final long[] codes;
    private final int[] losers;
    private final List<Path> temporaryFiles = new ArrayList<>();
    private int winner = -1;

    private Merger(List<Run> runs, boolean byValueToo, IntConsumer onBlock) {
        this.readers = runs.stream().map(run -> new RunReader(run, onBlock)).toArray(RunReader[]::new);
        this.byValueToo = byValueToo;
        this.codes = new long[readers.length];
        this.losers = new int[readers.length];
    }

    /**
     * Merges any number of runs. If buffers for all those in files would not fit, neighbours are merged to disk first.
     *
     * @param onBlock hears the size of each block that the last pass reads
     */
    public static Merger of(
            List<Run> runs, boolean byValueToo, long bufferBytes, Workspace workspace, IntConsumer onBlock)
            throws IOException {
        int width = widthFor(runs, bufferBytes);
        List<Run> remaining = new ArrayList<>(runs);
        remaining.removeIf(run -> run.bytes() == 0);
        List<Path> temporary = new ArrayList<>();
        int files =
                (int) remaining.stream().filter(Run.InFile.class::isInstance).count();
        for (int from = 0; files > width; from++) {
            int count = Math.min(width, files - width + 1);
            int to = endOfFiles(remaining, from, count);
            if (to < 0) {
                from = 0;
                to = endOfFiles(remaining, 0, count);
            }
            List<Run> group = remaining.subList(from, to);
            Run.InFile merged = mergeToFile(group, byValueToo, workspace);
            for (Run run : group) {
                if (run instanceof Run.InFile stored && temporary.remove(stored.file())) {
                    Files.delete(stored.file());
                }
            }
            temporary.add(merged.file());
            group.clear();
            group.add(merged);
            files -= count - 1;
        }
        Merger merger = new Merger(remaining, byValueToo, onBlock);
        merger.temporaryFiles.addAll(temporary);
        return merger;
    }

    private static int widthFor(List<Run> runs, long bufferBytes) throws IOException {
        int largest = RunWriter.BLOCK_BYTES;
        for (Run run : runs) {
            if (run instanceof Run.InFile stored) {
                largest = Math.max(largest, RunReader.bufferBytes(stored));
            }
        }
        return Math.clamp(bufferBytes / largest, MIN_OPEN_FILES, MAX_OPEN_FILES);
    }

    /** The end of the shortest stretch from {@code from} that holds so many runs in files, or -1. */
    private static int endOfFiles(List<Run> runs, int from, int count) {
        int wanted = count;
        for (int i = from; i < runs.size(); i++) {
            if (runs.get(i) instanceof Run.InFile && --wanted == 0) {
                return i + 1;
            }
        }
        return -1;
    }

    private static Run.InFile mergeToFile(List<Run> runs, boolean byValueToo, Workspace workspace) throws IOException {
        Path file = workspace.newSpillFile();
        try (Merger merger =
                        new Merger(runs, byValueToo, _ -> workspace.heartbeat().run());
                RunWriter writer = new RunWriter(file, 0, workspace.memory())) {
            return new Run.InFile(file, 0, writer.write(merger), null);
        }
    }

    @Override
    public boolean next() {
        if (readers.length == 0) {
            return false;
        }
        if (winner < 0) {
            for (int i = 0; i < readers.length; i++) {
                advance(i);
            }
            winner = playFrom(1);
        } else if (advance(winner) != EQUAL) {
            replay();
        }
        RunReader reader = readers[winner];
        moveTo(reader.array, reader.offset);
        keyLength = reader.keyLength;
        valueLength = reader.valueLength;
        long code = codes[winner];
        sharedColumns = code == EQUAL ? columns(byValueToo) : (int) (FIRST_COLUMN - (code >> COLUMN_BITS));
        return code != ENDED;
    }

    private long advance(int run) {
        RunReader reader = readers[run];
        codes[run] = reader.next() ? codeOf(reader, reader.sharedColumns) : ENDED;
        return codes[run];
    }

    private long codeOf(Cursor record, int shared) {
        return shared == record.columns(byValueToo)
                ? EQUAL
                : (FIRST_COLUMN - shared) << COLUMN_BITS | record.column(shared);
    }

    /** Plays the first tournament below a node of the tree, whose leaves follow its inner nodes. */
    private int playFrom(int node) {
        if (node >= readers.length) {
            return node - readers.length;
        }
        int left = playFrom(2 * node);
        int right = playFrom(2 * node + 1);
        boolean leftWins = codes[left] == codes[right] ? winsTie(left, right) : codes[left] < codes[right];
        losers[node] = leftWins ? right : left;
        return leftWins ? left : right;
    }

    private void replay() {
        int best = winner;
        for (int node = (best + readers.length) >>> 1; node > 0; node >>>= 1) {
            int rival = losers[node];
            long rivalCode = codes[rival];
            long bestCode = codes[best];
            // A mask in place of a branch, since who wins is as good as random.
            int swap = rivalCode == bestCode ? (winsTie(rival, best) ? -1 : 0) : Long.compare(rivalCode, bestCode) >> 1;
            int difference = (rival ^ best) & swap;
            losers[node] = rival ^ difference;
            best ^= difference;
        }
        winner = best;
    }

    /** Gives the loser its code against the winner. */
    private boolean winsTie(int run, int other) {
        if (codes[run] == EQUAL || codes[run] == ENDED) {
            return run < other;
        }
        RunReader a = readers[run];
        RunReader b = readers[other];
        int shared = a.columnsSharedWith(b.array, b.offset, b.keyLength, b.valueLength, byValueToo);
        long code = codeOf(a, shared);
        long otherCode = codeOf(b, shared);
        boolean wins = code == otherCode ? run < other : code < otherCode;
        codes[wins ? other : run] = Math.max(code, otherCode);
        return wins;
    }

    @Override
    public void close() throws IOException {
        for (RunReader reader : readers) {
            reader.close();
        }
        for (Path file : temporaryFiles) {
            Files.delete(file);
        }
    }
}
