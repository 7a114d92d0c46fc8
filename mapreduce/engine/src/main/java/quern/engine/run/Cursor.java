package quern.engine.run;

import java.util.Arrays;
import quern.engine.memory.Words;

/**
 * Steps through pairs in order. The current one lies in {@link #array}, key and then value, until the next step.
 *
 * <p>Pairs are compared in <i>columns</i> of four bytes. A key ends with a column of fewer, perhaps of none. Where values
 * are sorted too, theirs follow. Each pair comes with the number of columns that it shares with the one before. That
 * tells where keys change, what a run need not store again, and where a merge need not compare.
 */
public abstract class Cursor {
    static final int COLUMN_BYTES = 4;

    /** A column's bytes, above three bits for their number. */
    static final int COLUMN_BITS = Integer.SIZE + 3;

    public byte[] array = {};
    public int offset;
    public int keyLength;
    public int valueLength;
    public int sharedColumns;

    /** Moves to the next pair, or returns false at the end. */
    public abstract boolean next();

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a barrier, and the array seldom changes.
    final void moveTo(byte[] newArray, int newOffset) {
        if (array != newArray) {
            array = newArray;
        }
        offset = newOffset;
    }

    public final boolean repeatsKey() {
        return sharedColumns >= columnsOf(keyLength);
    }

    /** Known only where values are sorted. */
    public final boolean repeatsPair() {
        return sharedColumns == columns(true);
    }

    final int columns(boolean byValueToo) {
        return columnsOf(keyLength) + (byValueToo ? columnsOf(valueLength) : 0);
    }

    /** How many of the pair's first bytes are known to be those of the pair before. */
    final int sharedBytes() {
        return repeatsKey()
                ? keyLength + (int) Math.min(valueLength, (long) COLUMN_BYTES * (sharedColumns - columnsOf(keyLength)))
                : COLUMN_BYTES * sharedColumns;
    }

    /** A number that orders as the column does. */
    final long column(int index) {
        boolean inKey = index < columnsOf(keyLength);
        int from = inKey ? COLUMN_BYTES * index : keyLength + COLUMN_BYTES * (index - columnsOf(keyLength));
        int count = Math.min(COLUMN_BYTES, (inKey ? keyLength : keyLength + valueLength) - from);
        return Words.prefix(array, offset + from, count) >>> (Long.SIZE - COLUMN_BITS) | count;
    }

    /** How many columns the current pair shares with another. */
    protected final int columnsSharedWith(
            byte[] other, int otherOffset, int otherKeyLength, int otherValueLength, boolean byValueToo) {
        int shared = columnsShared(offset, keyLength, other, otherOffset, otherKeyLength);
        return byValueToo && shared == columnsOf(keyLength)
                ? shared
                        + columnsShared(
                                offset + keyLength, valueLength, other, otherOffset + keyLength, otherValueLength)
                : shared;
    }

    private int columnsShared(int from, int length, byte[] other, int otherFrom, int otherLength) {
        int mismatch = Arrays.mismatch(array, from, from + length, other, otherFrom, otherFrom + otherLength);
        return mismatch < 0 ? columnsOf(length) : mismatch / COLUMN_BYTES;
    }

    private static int columnsOf(int bytes) {
        return (bytes >>> 2) + 1;
    }
}
