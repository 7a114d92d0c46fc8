package quern.master.splits;

import java.util.List;
import java.util.Map;
import quern.common.job.StageSpec.Splitting;
import quern.master.splits.Split.Range;

/** Cuts one stage's files into pieces and packs those into splits, a few pieces at a time. */
public final class SplitPlanner {
    private static final long MIN_BYTES = 4 << 20;
    private static final long MAX_ORDERED_BYTES = 64 << 20;
    private static final long MAX_COMBINED_BYTES = 512 << 20;

    /** A combined split is made of about this many pieces or more, so that the splits come out even. */
    private static final int PIECES_PER_COMBINED_SPLIT = 8;

    private final List<SourceFile> files;
    private final boolean wholeFiles;
    private final long exactBytes;
    private final long pieceBytes;
    private final Packer packer;
    private int fileNumber;
    private long offset;

    /**
     * Plans for a cluster as it is now.
     *
     * @param exactBytes the split size that the user asked for, or 0
     * @param slots how many each working node has
     */
    public SplitPlanner(
            Inputs inputs, List<SourceFile> files, Splitting splitting, long exactBytes, Map<String, Integer> slots) {
        this.files = files;
        this.wholeFiles = splitting == Splitting.WHOLE_FILES;
        this.exactBytes = exactBytes;
        long weight = files.stream()
                .mapToLong(file -> file.size() + Packer.FILE_COST_BYTES)
                .sum();
        long slotCount = Math.max(1, slots.values().stream().mapToLong(n -> n).sum());
        long perSlot = Math.ceilDiv(weight, slotCount);
        if (exactBytes == 0 && splitting == Splitting.COMBINED && perSlot >= MIN_BYTES) {
            long target = Math.ceilDiv(perSlot, Math.ceilDiv(perSlot, MAX_COMBINED_BYTES));
            pieceBytes = target / PIECES_PER_COMBINED_SPLIT;
            packer = new HolderPacker(inputs, slots, target);
        } else {
            pieceBytes = orderedBytes(perSlot);
            // The slack keeps a last few bytes from becoming a task, and a wave, of their own.
            packer = new OrderedPacker(inputs, exactBytes > 0 ? 0 : pieceBytes + pieceBytes / 8);
        }
    }

    /** Whole chunks, unless their last wave would leave the slots idle for over a quarter of the stage. */
    private static long orderedBytes(long perSlot) {
        long waves = Math.ceilDiv(perSlot - MAX_ORDERED_BYTES / 8, MAX_ORDERED_BYTES);
        boolean uneven = waves > 1 && perSlot < waves * MAX_ORDERED_BYTES / 4 * 3;
        return uneven ? MAX_ORDERED_BYTES / 2 : Math.clamp(perSlot, MIN_BYTES, MAX_ORDERED_BYTES);
    }

    /** How many splits a split size that the user asked for gives. */
    public static long countExact(List<SourceFile> files, Splitting splitting, long exactBytes) {
        return files.stream()
                .mapToLong(file -> file.splittable() && splitting != Splitting.WHOLE_FILES
                        ? Math.ceilDiv(file.size(), exactBytes)
                        : 1)
                .sum();
    }

    /** Handles up to so many pieces, and tells whether that was all of them. */
    public boolean advance(int pieces) {
        for (int i = 0; i < pieces && fileNumber < files.size(); i++) {
            SourceFile file = files.get(fileNumber);
            long length = nextLength(file);
            if (length > 0 || wholeFiles) {
                packer.add(new Range(file.index(), offset, length));
            }
            offset += length;
            if (offset == file.size()) {
                fileNumber++;
                offset = 0;
            }
        }
        return fileNumber == files.size();
    }

    private long nextLength(SourceFile file) {
        if (wholeFiles || !file.splittable() || file.size() == 0) {
            return file.size();
        }
        if (exactBytes > 0) {
            return Math.min(exactBytes, file.size() - offset);
        }
        int chunk = file.chunkAt(offset);
        long chunkBytes = file.chunk(chunk).length();
        long parts = Math.max(1, Math.round((double) chunkBytes / pieceBytes));
        return Math.min(Math.ceilDiv(chunkBytes, parts), file.startOf(chunk + 1) - offset);
    }

    /** There is always one split, so that a job with no input still writes its empty part. */
    public List<Split> finish() {
        List<Split> splits = packer.finish();
        return splits.isEmpty() ? List.of(new Split(List.of())) : splits;
    }
}
