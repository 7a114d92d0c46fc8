package quern.engine.input;

import java.util.Arrays;

/**
 * Finds bytes of some kind in a buffer. It marks a page of them at a time, in a loop with no branch, which the compiler
 * turns into vector instructions. The JDK's search for a mismatch, which has them too, then skips from mark to mark.
 */
abstract class Sieve {
    /** A buffer must go on for this many bytes after its contents, since marking reads ahead. */
    static final int PADDING_BYTES = 64;

    private static final int PAGE_WORDS = 1024;
    private static final long[] UNMARKED = new long[PAGE_WORDS];

    private final long[] marks = new long[PAGE_WORDS];
    private byte[] buffer = {};
    private int filled;
    private int pageStart;
    private int pageEnd;

    /** Sets one mark for each eight bytes from the start, with the top bit of each byte that is wanted. */
    abstract void mark(byte[] bytes, int start, long[] into, int words);

    /** Takes the buffer, each time that it changes. */
    void look(byte[] bytes, int length) {
        buffer = bytes;
        filled = length;
        pageEnd = 0;
    }

    /** The first wanted byte at or after {@code from}, or the end of the contents. */
    final int next(int from) {
        for (int at = from; at < filled; at = pageEnd) {
            if (at < pageStart || at >= pageEnd) {
                markPage(at);
            }
            int word = (at - pageStart) >>> 3;
            long found = marks[word] & (-1L << (Byte.SIZE * (at - pageStart)));
            if (found == 0) {
                int words = (pageEnd - pageStart) >>> 3;
                int unmarked = Arrays.mismatch(marks, ++word, words, UNMARKED, word, words);
                if (unmarked < 0) {
                    continue;
                }
                word += unmarked;
                found = marks[word];
            }
            return Math.min(filled, pageStart + word * Long.BYTES + (Long.numberOfTrailingZeros(found) >>> 3));
        }
        return filled;
    }

    private void markPage(int start) {
        int words = Math.min(PAGE_WORDS, Math.ceilDiv(filled - start, Long.BYTES));
        mark(buffer, start, marks, words);
        pageStart = start;
        pageEnd = start + words * Long.BYTES;
    }
}
