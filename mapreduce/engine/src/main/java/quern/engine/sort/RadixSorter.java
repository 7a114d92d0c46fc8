package quern.engine.sort;

import static quern.engine.sort.SortBuffer.HEADER_BYTES;

import java.util.Arrays;
import quern.engine.memory.Words;

/**
 * A stable sort of a {@link SortBuffer}'s offsets.
 *
 * <p>It loads seven bytes of each key into a word, with the number of bytes left in the eighth, and radix sorts the
 * words. Keys that tie are sorted again on their next seven bytes, after skipping whatever they all share.
 */
final class RadixSorter {
    private static final int WORD_BYTES = 7;
    private static final int GOES_ON = WORD_BYTES + 1;
    private static final int MIN_DIGIT_BITS = 5;
    private static final int MAX_DIGIT_BITS = 12;
    private static final int FEW_WORDS = 24;
    private static final int FEW_PAIRS = 4;
    private static final int CACHE_LINE_BYTES = 64;
    private static final int MIN_SKIP_BYTES = 256;

    private final byte[] data;
    private final int[] offsets;
    private final long[] words;
    private final int[] spareOffsets;
    private final long[] spareWords;
    private final boolean byValueToo;
    private final int touchedBytes;
    private final int[][] bucketsByLevel = new int[Long.SIZE / MIN_DIGIT_BITS + 1][];

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads in touch.
    private int touched;

    /** The spare arrays need only be as long as the longest range to be sorted. */
    RadixSorter(
            byte[] data,
            int[] offsets,
            long[] words,
            int[] spareOffsets,
            long[] spareWords,
            boolean byValueToo,
            int meanPairBytes) {
        this.data = data;
        this.touchedBytes = Math.min(meanPairBytes, 3 * CACHE_LINE_BYTES);
        this.offsets = offsets;
        this.words = words;
        this.spareOffsets = spareOffsets;
        this.spareWords = spareWords;
        this.byValueToo = byValueToo;
    }

    /** The word for a key or value that has so many bytes left from here. */
    static long wordAt(byte[] array, int from, int left) {
        return Words.prefix(array, from, Math.min(left, WORD_BYTES)) | Math.min(left, GOES_ON);
    }

    /** Sorts pairs whose keys agree up to the depth, and whose words for that depth are loaded. */
    void sort(int from, int to, int depth) {
        sortWords(from, to, differencesIn(from, to), 0);
        for (int tieFrom = from, tieTo; tieFrom < to; tieFrom = tieTo) {
            tieTo = endOfTie(tieFrom, to);
            if (tieTo - tieFrom > 1 && (byValueToo || (byte) words[tieFrom] == GOES_ON)) {
                touch(tieFrom, tieTo);
                sortTie(tieFrom, tieTo, false, depth);
            }
        }
    }

    /** Reads from each cache line of these pairs with loads that do not wait for each other, so the misses overlap. */
    void touch(int from, int to) {
        int last = data.length - 1;
        int sum = 0;
        for (int i = from; i < to; i++) {
            int at = offsets[i];
            sum += data[at] + data[Math.min(at + touchedBytes / 2, last)] + data[Math.min(at + touchedBytes - 1, last)];
        }
        touched += sum;
    }

    /** Sorts pairs whose keys, or values, agree up to the depth. It loops on the largest tie to keep the stack short. */
    private void sort(int start, int end, boolean byValue, int startDepth) {
        int from = start;
        int to = end;
        int depth = startDepth;
        while (to - from > FEW_PAIRS) {
            depth = sharedLength(from, to, byValue, depth);
            long differences = loadWords(from, to, byValue, depth);
            sortWords(from, to, differences, 0);
            int largestFrom = from;
            int largestTo = from;
            for (int tieFrom = from, tieTo; tieFrom < to; tieFrom = tieTo) {
                tieTo = endOfTie(tieFrom, to);
                if (tieTo - tieFrom > largestTo - largestFrom) {
                    sortTie(largestFrom, largestTo, byValue, depth);
                    largestFrom = tieFrom;
                    largestTo = tieTo;
                } else {
                    sortTie(tieFrom, tieTo, byValue, depth);
                }
            }
            if ((byte) words[largestFrom] != GOES_ON) {
                sortTie(largestFrom, largestTo, byValue, depth);
                return;
            }
            from = largestFrom;
            to = largestTo;
            depth += WORD_BYTES;
        }
        insertPairs(from, to, byValue, depth);
    }

    private int endOfTie(int from, int to) {
        int end = from + 1;
        while (end < to && words[end] == words[from]) {
            end++;
        }
        return end;
    }

    private void sortTie(int from, int to, boolean byValue, int depth) {
        if (to - from < 2) {
            return;
        }
        if ((byte) words[from] == GOES_ON) {
            sort(from, to, byValue, depth + WORD_BYTES);
        } else if (byValueToo && !byValue) {
            sort(from, to, true, 0);
        }
    }

    /** Returns the bits in which the words differ. */
    private long loadWords(int from, int to, boolean byValue, int depth) {
        long any = 0;
        long all = -1;
        for (int i = from; i < to; i++) {
            int pair = offsets[i];
            long word = wordAt(data, start(pair, byValue) + depth, length(pair, byValue) - depth);
            words[i] = word;
            any |= word;
            all &= word;
        }
        return any ^ all;
    }

    /** How far the pairs all agree. It looks only so far ahead, or one late odd key could waste the work many times. */
    private int sharedLength(int from, int to, boolean byValue, int depth) {
        int first = start(offsets[from], byValue);
        int shared = Math.min(length(offsets[from], byValue), depth + Math.max(MIN_SKIP_BYTES, depth));
        for (int i = from + 1; i < to && shared > depth; i++) {
            int other = start(offsets[i], byValue);
            int most = Math.min(shared, length(offsets[i], byValue)) - depth;
            shared = depth + Words.sharedBytes(data, first + depth, data, other + depth, most);
        }
        return shared;
    }

    /** Scatters by a digit that starts at the highest bit in which the words differ, then sorts each bucket. */
    private void sortWords(int from, int to, long differences, int level) {
        int count = to - from;
        if (differences == 0) {
            return;
        }
        if (count <= FEW_WORDS) {
            insertWords(from, to);
            return;
        }
        int bits = Math.clamp(Integer.SIZE - Integer.numberOfLeadingZeros(count), MIN_DIGIT_BITS, MAX_DIGIT_BITS);
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(differences) - bits);
        int[] ends = scatter(from, to, shift, (1 << bits) - 1, level);
        for (int bucket = 0, start = from; start < to; start = from + ends[bucket++]) {
            int end = from + ends[bucket];
            if (end - start > FEW_WORDS) {
                sortWords(start, end, differencesIn(start, end), level + 1);
            } else if (end - start > 1) {
                insertWords(start, end);
            }
        }
    }

    /** Returns where each bucket ends, counted from {@code from}. */
    private int[] scatter(int from, int to, int shift, int mask, int level) {
        if (bucketsByLevel[level] == null) {
            bucketsByLevel[level] = new int[1 << MAX_DIGIT_BITS];
        }
        int[] buckets = bucketsByLevel[level];
        Arrays.fill(buckets, 0, mask + 1, 0);
        for (int i = from; i < to; i++) {
            buckets[(int) (words[i] >>> shift) & mask]++;
        }
        sizesToStarts(buckets, mask + 1);
        for (int i = from; i < to; i++) {
            int target = buckets[(int) (words[i] >>> shift) & mask]++;
            spareWords[target] = words[i];
            spareOffsets[target] = offsets[i];
        }
        System.arraycopy(spareWords, 0, words, from, to - from);
        System.arraycopy(spareOffsets, 0, offsets, from, to - from);
        return buckets;
    }

    static void sizesToStarts(int[] buckets, int count) {
        for (int bucket = 0, start = 0; bucket < count; bucket++) {
            int size = buckets[bucket];
            buckets[bucket] = start;
            start += size;
        }
    }

    private long differencesIn(int from, int to) {
        long differences = 0;
        for (int i = from + 1; i < to; i++) {
            differences |= words[i] ^ words[from];
        }
        return differences;
    }

    private void insertWords(int from, int to) {
        for (int i = from + 1; i < to; i++) {
            long word = words[i];
            int offset = offsets[i];
            int j = i;
            for (; j > from && Long.compareUnsigned(words[j - 1], word) > 0; j--) {
                words[j] = words[j - 1];
                offsets[j] = offsets[j - 1];
            }
            words[j] = word;
            offsets[j] = offset;
        }
    }

    private void insertPairs(int from, int to, boolean byValue, int depth) {
        for (int i = from + 1; i < to; i++) {
            int pair = offsets[i];
            int j = i;
            for (; j > from && compare(offsets[j - 1], pair, byValue, depth) > 0; j--) {
                offsets[j] = offsets[j - 1];
            }
            offsets[j] = pair;
        }
    }

    private int compare(int pair, int other, boolean byValue, int depth) {
        int a = start(pair, byValue);
        int b = start(other, byValue);
        int order = Arrays.compareUnsigned(
                data, a + depth, a + length(pair, byValue), data, b + depth, b + length(other, byValue));
        return order == 0 && byValueToo && !byValue ? compare(pair, other, true, 0) : order;
    }

    private int start(int pair, boolean ofValue) {
        return pair + HEADER_BYTES + (ofValue ? length(pair, false) : 0);
    }

    private int length(int pair, boolean ofValue) {
        return Words.getInt(data, ofValue ? pair + Integer.BYTES : pair);
    }
}
