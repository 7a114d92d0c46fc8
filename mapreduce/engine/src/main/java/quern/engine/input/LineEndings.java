package quern.engine.input;

import quern.engine.memory.Words;

/** Finds each LF and CR. */
final class LineEndings extends Sieve {
    @Override
    void mark(byte[] bytes, int start, long[] into, int words) {
        for (int i = 0; i < words; i++) {
            long word = Words.getLong(bytes, start + i * Long.BYTES);
            into[i] = Words.equalBytes(word, '\n') | Words.equalBytes(word, '\r');
        }
    }

    /** How many lines end in this stretch of a padded buffer. A CRLF ends its line at the LF. */
    static long count(byte[] bytes, int from, int to) {
        long lines = 0;
        int words = (to - from) / Long.BYTES;
        for (int i = 0; i < words; i++) {
            lines += Long.bitCount(endingsAt(bytes, from + i * Long.BYTES));
        }
        long rest = (1L << (Byte.SIZE * (to - from))) - 1;
        return lines + Long.bitCount(endingsAt(bytes, from + words * Long.BYTES) & rest);
    }

    /** Where the stretch's last LF ends, or {@code from}. */
    static int afterLastFeed(byte[] bytes, int from, int to) {
        int end = to;
        while (end - from >= Long.BYTES && Words.equalBytes(Words.getLong(bytes, end - Long.BYTES), '\n') == 0) {
            end -= Long.BYTES;
        }
        while (end > from && bytes[end - 1] != '\n') {
            end--;
        }
        return end;
    }

    private static long endingsAt(byte[] bytes, int at) {
        long word = Words.getLong(bytes, at);
        long beforeFeeds = Words.equalBytes(Words.getLong(bytes, at + 1), '\n');
        return Words.equalBytes(word, '\n') | (Words.equalBytes(word, '\r') & ~beforeFeeds);
    }
}
