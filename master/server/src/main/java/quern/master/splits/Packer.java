package quern.master.splits;

import java.util.List;
import quern.master.splits.Split.Range;

/** Gathers pieces of files, which come in input order, into splits. */
interface Packer {
    /** What opening a file costs, as the bytes that could be read in that time. */
    long FILE_COST_BYTES = 16 << 10;

    void add(Range piece);

    List<Split> finish();

    static long weight(Range piece) {
        return piece.length() + (piece.offset() == 0 ? FILE_COST_BYTES : 0);
    }
}
