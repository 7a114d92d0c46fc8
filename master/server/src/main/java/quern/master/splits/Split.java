package quern.master.splits;

import java.util.ArrayList;
import java.util.List;

/** What one map reads, in order. This is a stored format. */
public record Split(List<Range> ranges) {
    /** Bytes of the job's input file with this number. */
    public record Range(int file, long offset, long length) {
        long end() {
            return offset + length;
        }
    }

    /** Joins the pieces that follow one another in a file. */
    static Split of(List<Range> pieces) {
        List<Range> ranges = new ArrayList<>();
        for (Range piece : pieces) {
            Range last = ranges.isEmpty() ? null : ranges.getLast();
            if (last != null && last.file == piece.file && last.end() == piece.offset) {
                ranges.set(ranges.size() - 1, new Range(last.file, last.offset, last.length + piece.length));
            } else {
                ranges.add(piece);
            }
        }
        return new Split(List.copyOf(ranges));
    }

    public long bytes() {
        long bytes = 0;
        for (Range range : ranges) {
            bytes += range.length;
        }
        return bytes;
    }
}
