package quern.master.splits;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import quern.common.job.StageSpec;
import quern.common.store.Chunk;

/** An input file as it was at submission, with where each of its chunks starts. */
public final class SourceFile {
    private final int index;
    private final String path;
    private final int replicas;
    private final List<Chunk> chunks;
    private final long[] starts;
    private final boolean splittable;

    public SourceFile(int index, String path, int replicas, List<Chunk> chunks) {
        this.index = index;
        this.path = path;
        this.replicas = replicas;
        this.chunks = chunks;
        this.starts = new long[chunks.size() + 1];
        for (int i = 0; i < chunks.size(); i++) {
            starts[i + 1] = starts[i] + chunks.get(i).length();
        }
        String lowerCase = path.toLowerCase(Locale.ROOT);
        this.splittable = StageSpec.UNSPLITTABLE_SUFFIXES.stream().noneMatch(lowerCase::endsWith);
    }

    public String path() {
        return path;
    }

    public long size() {
        return starts[chunks.size()];
    }

    public boolean splittable() {
        return splittable;
    }

    int index() {
        return index;
    }

    int replicas() {
        return replicas;
    }

    Chunk chunk(int number) {
        return chunks.get(number);
    }

    /** The start of the chunk after the last one is the file's size. */
    long startOf(int number) {
        return starts[number];
    }

    /** The number of the chunk that holds this byte. */
    int chunkAt(long offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }
}
