package quern.engine.sort;

import java.util.List;
import java.util.function.IntFunction;
import quern.api.Bytes;
import quern.engine.memory.TaskMemory;
import quern.engine.memory.Words;
import quern.engine.run.Cursor;

/**
 * Collects pairs in a fixed amount of memory, then gives them back by partition and key. Equal keys keep the order in
 * which they were added, unless values are sorted too.
 *
 * <p>Each pair lies in one array as {@code int32 key length | int32 value length | key | value}, and only its offset
 * moves in the sort, beside a word of its key. The first word is taken as the pair is added, while the key is in the
 * processor's cache, and starts after the bytes that all keys so far have in common.
 */
public final class SortBuffer {
    static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** A partition, a word and an offset to sort, and room to scatter the last two into. */
    private static final int INDEX_BYTES = Integer.BYTES + 2 * (Long.BYTES + Integer.BYTES);

    private static final int FIRST_DATA_BYTES = 1 << 20;
    private static final int FIRST_PAIRS = 1 << 14;
    private static final int TOUCH_AHEAD = 32;

    private final TaskMemory memory;
    private final int partitions;
    private final boolean byValueToo;
    private final int maxDataBytes;
    private final int maxPairs;
    private byte[] data = {};
    private int dataBytes;

    private long[] words = {};
    private int[] offsets = {};
    private int[] partitionOfPair = {};
    private int count;
    private int commonBytes;

    /** So many words were taken when the keys seemed to have more in common. */
    private int staleWords;

    private long[] sortedWords = {};
    private int[] sorted = {};

    public SortBuffer(TaskMemory memory, long budgetBytes, int partitions, boolean byValueToo) {
        this.memory = memory;
        this.partitions = partitions;
        this.byValueToo = byValueToo;
        this.maxDataBytes = (int) (budgetBytes / 8 * 5);
        this.maxPairs = (int) Math.max(1, budgetBytes / 8 * 3 / INDEX_BYTES);
    }

    /** Adds a pair, or returns false if the buffer is full. An empty buffer takes a pair of any size. */
    public boolean add(int partition, Bytes key, Bytes value) {
        int keyLength = key.length();
        int valueLength = value.length();
        long end = (long) dataBytes + HEADER_BYTES + keyLength + valueLength;
        if ((end > data.length || count == words.length) && !grow(end)) {
            return false;
        }
        int at = dataBytes;
        Words.putInt(data, at, keyLength);
        Words.putInt(data, at + Integer.BYTES, valueLength);
        System.arraycopy(key.array(), key.offset(), data, at + HEADER_BYTES, keyLength);
        System.arraycopy(value.array(), value.offset(), data, at + HEADER_BYTES + keyLength, valueLength);
        narrowCommonBytes(key);
        words[count] = RadixSorter.wordAt(key.array(), key.offset() + commonBytes, keyLength - commonBytes);
        offsets[count] = at;
        partitionOfPair[count++] = partition;
        dataBytes = (int) end;
        return true;
    }

    private void narrowCommonBytes(Bytes key) {
        int common = count == 0
                ? key.length()
                : Words.sharedBytes(data, HEADER_BYTES, key.array(), key.offset(), Math.min(commonBytes, key.length()));
        if (common != commonBytes) {
            commonBytes = common;
            staleWords = count;
        }
    }

    private boolean grow(long neededBytes) {
        if (count > 0 && (count == maxPairs || neededBytes > maxDataBytes)) {
            return false;
        }
        if (neededBytes > data.length) {
            int least = Math.toIntExact(Math.max(neededBytes, nextSize(data.length, FIRST_DATA_BYTES, maxDataBytes)));
            byte[] larger = memory.bytes(least, Math.max(least, maxDataBytes));
            System.arraycopy(data, 0, larger, 0, dataBytes);
            memory.giveBack(data);
            data = larger;
        }
        if (count == words.length) {
            long[] larger = memory.longs(nextSize(count, FIRST_PAIRS, maxPairs), maxPairs);
            words = moved(words, larger);
            offsets = moved(offsets, memory.ints(larger.length, larger.length));
            partitionOfPair = moved(partitionOfPair, memory.ints(larger.length, larger.length));
        }
        return true;
    }

    private <A> A moved(A old, A larger) {
        System.arraycopy(old, 0, larger, 0, count);
        memory.giveBack(old);
        return larger;
    }

    /** Grows by thirds of the limit and their thirds, so that the last copy, which needs both arrays, is a small one. */
    private static int nextSize(int current, int first, int limit) {
        int size = limit;
        while (size / 3 > current && size / 3 >= first) {
            size /= 3;
        }
        return size;
    }

    public boolean isEmpty() {
        return count == 0;
    }

    /** Gives the pairs of each partition in order. A partition is sorted when it is asked for, and so is read while warm. */
    public IntFunction<Cursor> sort() {
        for (int i = 0; i < staleWords; i++) {
            int keyLength = Words.getInt(data, offsets[i]);
            words[i] = RadixSorter.wordAt(data, offsets[i] + HEADER_BYTES + commonBytes, keyLength - commonBytes);
        }
        int[] partitionEnds = gatherPartitions();
        RadixSorter sorter =
                new RadixSorter(data, sorted, sortedWords, offsets, words, byValueToo, dataBytes / Math.max(1, count));
        return partition -> {
            int start = partition == 0 ? 0 : partitionEnds[partition - 1];
            sorter.sort(start, partitionEnds[partition], commonBytes);
            return new SortedCursor(sorter, start, partitionEnds[partition]);
        };
    }

    /** Returns where each partition ends. */
    private int[] gatherPartitions() {
        int[] ends = new int[partitions];
        for (int i = 0; i < count; i++) {
            ends[partitionOfPair[i]]++;
        }
        RadixSorter.sizesToStarts(ends, partitions);
        sorted = memory.ints(words.length, words.length);
        sortedWords = memory.longs(words.length, words.length);
        for (int i = 0; i < count; i++) {
            int target = ends[partitionOfPair[i]]++;
            sorted[target] = offsets[i];
            sortedWords[target] = words[i];
        }
        return ends;
    }

    /** Empties the buffer for more pairs. */
    public void clear() {
        List.of(sorted, sortedWords).forEach(memory::giveBack);
        dataBytes = 0;
        count = 0;
        staleWords = 0;
    }

    /** Gives all its memory back, for good. */
    public void release() {
        List.of(data, words, offsets, partitionOfPair).forEach(memory::giveBack);
    }

    private final class SortedCursor extends Cursor {
        private final RadixSorter sorter;
        private final int end;
        private int index;
        private int touchedTo;

        SortedCursor(RadixSorter sorter, int start, int end) {
            this.sorter = sorter;
            this.array = data;
            this.index = start;
            this.touchedTo = start;
            this.end = end;
        }

        @Override
        public boolean next() {
            if (index == touchedTo) {
                if (index == end) {
                    return false;
                }
                touchedTo = Math.min(end, index + TOUCH_AHEAD);
                sorter.touch(index, touchedTo);
            }
            int previous = offset;
            int previousKeyLength = keyLength;
            int previousValueLength = valueLength;
            int at = sorted[index++];
            offset = at + HEADER_BYTES;
            keyLength = Words.getInt(array, at);
            valueLength = Words.getInt(array, at + Integer.BYTES);
            // No pair lies at 0, where the first header is.
            sharedColumns = previous == 0
                    ? 0
                    : columnsSharedWith(array, previous, previousKeyLength, previousValueLength, byValueToo);
            return true;
        }
    }
}
