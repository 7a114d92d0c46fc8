package quern.master.splits;

import java.util.List;

/** Chooses how many reducers a job gets when its user has not. */
public final class ReducerCount {
    private static final long MIN_BYTES = 16 << 20;
    private static final long MAX_BYTES = 96 << 20;
    private static final int MAX_REDUCERS = 20_000;

    /** Guesses at how much compressed text grows when read, and at how much combining maps shrink it. */
    private static final int COMPRESSION_RATIO = 4;

    private static final int COMBINING_RATIO = 16;

    private long inputBytes;
    private long shuffledBytes;

    /** Counts the files that one stage reads. */
    public void add(List<SourceFile> files, boolean combined) {
        long bytes = files.stream()
                .mapToLong(file -> file.size() * (file.splittable() ? 1 : COMPRESSION_RATIO))
                .sum();
        inputBytes += bytes;
        shuffledBytes += combined ? bytes / COMBINING_RATIO : bytes;
    }

    /** Whole waves of the slots, or part of one wave for a small input. */
    public int forSlots(int slots) {
        long waves = Math.max(1, Math.ceilDiv(shuffledBytes, MAX_BYTES * slots));
        return Math.clamp(Math.min(waves * slots, inputBytes / MIN_BYTES), 1, MAX_REDUCERS);
    }
}
