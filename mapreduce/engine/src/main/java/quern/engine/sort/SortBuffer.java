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
 * moves in the sort.
 */
public final class SortBuffer {
    static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** A long and an int to sort, and as much again to scatter them into. */
    private static final int INDEX_BYTES = 2 * (Long.BYTES + Integer.BYTES);

    private static final int FIRST_DATA_BYTES = 1 << 20;
    private static final int FIRST_PAIRS = 1 << 14;
    private static final int TOUCH_AHEAD = 32;
    private static final int CACHE_LINE_BYTES = 64;
    private static final int CACHE_BYTES = 8 << 20;

    private final TaskMemory memory;
    private final int partitions;
    private final boolean byValueToo;
    private final int maxDataBytes;
    private final int maxPairs;
    private byte[] data = {};
    private int dataBytes;

    /** Each pair's partition above its offset. */
    private long[] entries = {};

    private int count;
    private int[] sorted = {};
    private int[] spareOffsets = {};
    private long[] spareWords = {};

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads in touch.
    private int touched;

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
        if ((end > data.length || count == entries.length) && !grow(end)) {
            return false;
        }
        int at = dataBytes;
        Words.putInt(data, at, keyLength);
        Words.putInt(data, at + Integer.BYTES, valueLength);
        System.arraycopy(key.array(), key.offset(), data, at + HEADER_BYTES, keyLength);
        System.arraycopy(value.array(), value.offset(), data, at + HEADER_BYTES + keyLength, valueLength);
        entries[count++] = (long) partition << Integer.SIZE | at;
        dataBytes = (int) end;
        return true;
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
        if (count == entries.length) {
            long[] larger = memory.longs(nextSize(count, FIRST_PAIRS, maxPairs), maxPairs);
            System.arraycopy(entries, 0, larger, 0, count);
            memory.giveBack(entries);
            entries = larger;
        }
        return true;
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
        int[] partitionEnds = new int[partitions];
        for (int i = 0; i < count; i++) {
            partitionEnds[(int) (entries[i] >>> Integer.SIZE)]++;
        }
        int largest = 0;
        for (int partition = 0, start = 0; partition < partitions; partition++) {
            int size = partitionEnds[partition];
            largest = Math.max(largest, size);
            partitionEnds[partition] = start;
            start += size;
        }
        sorted = memory.ints(entries.length, entries.length);
        for (int i = 0; i < count; i++) {
            sorted[partitionEnds[(int) (entries[i] >>> Integer.SIZE)]++] = (int) entries[i];
        }
        int spareLength = Math.min(entries.length, Integer.highestOneBit(largest) * 2);
        spareWords = memory.longs(spareLength, entries.length);
        spareOffsets = memory.ints(spareLength, entries.length);
        RadixSorter sorter = new RadixSorter(data, sorted, entries, spareOffsets, spareWords, byValueToo);
        return partition -> {
            int start = partition == 0 ? 0 : partitionEnds[partition - 1];
            int end = partitionEnds[partition];
            if ((long) (end - start) * (dataBytes / Math.max(1, count)) < CACHE_BYTES) {
                touch(start, end);
            }
            sorter.sort(start, end);
            return new SortedCursor(start, end);
        };
    }

    /** Reads from each cache line of these pairs with loads that do not wait for each other, so the misses overlap. */
    private void touch(int start, int end) {
        int span = Math.min(dataBytes / Math.max(1, count), 3 * CACHE_LINE_BYTES);
        int last = dataBytes - 1;
        int sum = 0;
        for (int i = start; i < end; i++) {
            int at = sorted[i];
            sum += data[at] + data[Math.min(at + span / 2, last)] + data[Math.min(at + span - 1, last)];
        }
        touched += sum;
    }

    /** Empties the buffer for more pairs. */
    public void clear() {
        List.of(sorted, spareOffsets, spareWords).forEach(memory::giveBack);
        dataBytes = 0;
        count = 0;
    }

    /** Gives all its memory back, for good. */
    public void release() {
        List.of(data, entries).forEach(memory::giveBack);
    }

    private final class SortedCursor extends Cursor {
        private final int end;
        private int index;
        private int touchedTo;

        SortedCursor(int start, int end) {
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
                touch(index, touchedTo);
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
