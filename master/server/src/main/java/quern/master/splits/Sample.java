package quern.master.splits;

import java.util.ArrayList;
import java.util.List;
import quern.master.splits.Split.Range;

/** Short ranges spread evenly over the input, from which a job learns how its keys are distributed. */
public final class Sample {
    private static final long RANGE_BYTES = 32 << 10;
    private static final int RANGES_PER_PARTITION = 10;
    private static final int MIN_RANGES = 100;
    private static final int MAX_RANGES = 1000;

    private Sample() {}

    public static Split of(List<SourceFile> files, int partitions) {
        long total = files.stream().mapToLong(SourceFile::size).sum();
        int count = Math.clamp((long) partitions * RANGES_PER_PARTITION, MIN_RANGES, MAX_RANGES);
        long stride = Math.max(1, Math.ceilDiv(total, count));
        List<Range> ranges = new ArrayList<>();
        long offset = 0;
        for (SourceFile file : files) {
            if (!file.splittable() && offset < file.size()) {
                ranges.add(new Range(file.index(), 0, Math.min(RANGE_BYTES, file.size())));
            }
            for (; offset < file.size(); offset += stride) {
                if (file.splittable()) {
                    long length = Math.min(Math.min(RANGE_BYTES, stride), file.size() - offset);
                    ranges.add(new Range(file.index(), offset, length));
                }
            }
            offset -= file.size();
        }
        return Split.of(ranges);
    }
}
