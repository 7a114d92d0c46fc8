package quern.engine.combine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongBinaryOperator;
import java.util.function.ObjLongConsumer;
import quern.api.Bytes;
import quern.engine.failure.TaskAbort;
import quern.engine.memory.TaskMemory;
import quern.engine.memory.Words;

/**
 * Folds numbers by key in an open-addressed table, which empties itself into an overflow whenever it is full.
 *
 * <p>A slot is three longs: two for the key and one for the total. A key of up to 15 bytes lies in the slot itself, with
 * its length plus one in the top byte, so finding it costs one cache miss. A longer key lies in a separate array, and
 * the slot has its hash and offset. Additions wait in a short queue, whose slots are all touched before any is
 * updated, so that the misses overlap.
 */
public final class FoldTable {
    private static final int SLOT_LONGS = 3;
    private static final int SHORT_KEY_BYTES = 15;
    private static final int TAG_SHIFT = 56;
    private static final long LONG_KEY_TAG = -1L << TAG_SHIFT;
    private static final int MIN_SLOTS = 16;
    private static final int FIRST_SLOTS = 1 << 8;
    private static final int QUEUE_LENGTH = 64;
    private static final int QUEUED_KEY_BYTES = 16 << 10;

    private final TaskMemory memory;
    private final LongBinaryOperator fold;
    private final ObjLongConsumer<Bytes> overflow;
    private final Bytes keyView;
    private final long seed = ThreadLocalRandom.current().nextLong();
    private final int maxSlots;
    private final int maxLongKeyBytes;

    private long[] slots;
    private int shift;
    private int size;
    private int sizeLimit;

    /** Each is {@code int32 length | bytes}. */
    private byte[] longKeys = {};

    private int longKeyBytes;

    // The queue holds slots too, with its long keys in an array of its own.
    private final long[] queue = new long[QUEUE_LENGTH * SLOT_LONGS];
    private final long[] queuedHashes = new long[QUEUE_LENGTH];
    private byte[] queuedKeys = new byte[QUEUED_KEY_BYTES];
    private int queued;
    private int queuedKeyBytes;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads in touch.
    private long touched;

    public FoldTable(
            TaskMemory memory,
            long budgetBytes,
            LongBinaryOperator fold,
            Charset charset,
            ObjLongConsumer<Bytes> overflow) {
        this.memory = memory;
        this.fold = fold;
        this.overflow = overflow;
        this.keyView = Bytes.movable(charset);
        this.maxSlots =
                Integer.highestOneBit((int) Math.max(MIN_SLOTS, budgetBytes / 4 * 3 / (SLOT_LONGS * Long.BYTES)));
        this.maxLongKeyBytes = (int) Math.max(0, budgetBytes - (long) maxSlots * SLOT_LONGS * Long.BYTES);
        this.slots = emptySlots(Math.min(FIRST_SLOTS, maxSlots));
    }

    public void add(Bytes key, long value) {
        int length = key.length();
        if (length > SHORT_KEY_BYTES) {
            addLongKey(key, value);
            return;
        }
        int firstBytes = Math.min(length, Long.BYTES);
        long first = Words.load(key.array(), key.offset(), firstBytes);
        long second =
                Words.load(key.array(), key.offset() + Long.BYTES, length - firstBytes) | (length + 1L) << TAG_SHIFT;
        enqueue(first, second, value);
    }

    private void addLongKey(Bytes key, long value) {
        int bytes = Integer.BYTES + key.length();
        if (bytes > queuedKeys.length - queuedKeyBytes) {
            applyQueue();
            queuedKeys = bytes > queuedKeys.length ? new byte[bytes] : queuedKeys;
        }
        int offset = queuedKeyBytes;
        Words.putInt(queuedKeys, offset, key.length());
        System.arraycopy(key.array(), key.offset(), queuedKeys, offset + Integer.BYTES, key.length());
        queuedKeyBytes += bytes;
        enqueue(Words.hash(key.array(), key.offset(), key.length(), seed), LONG_KEY_TAG | offset, value);
    }

    private void enqueue(long first, long second, long value) {
        int at = queued * SLOT_LONGS;
        queue[at] = first;
        queue[at + 1] = second;
        queue[at + 2] = value;
        queuedHashes[queued] = hash(first, second);
        if (++queued == QUEUE_LENGTH) {
            applyQueue();
        }
    }

    /** Gives the action all that is left. The table shrinks to suit about as many keys again. */
    public void empty(ObjLongConsumer<Bytes> action) {
        applyQueue();
        int suitable = Math.min(slots.length / SLOT_LONGS, Math.max(FIRST_SLOTS, Integer.highestOneBit(size) * 4));
        drain(action);
        memory.giveBack(slots);
        slots = emptySlots(suitable);
    }

    /** Sends all that is left to the overflow, and gives its memory back for good. */
    public void finish() {
        applyQueue();
        drain(overflow);
        memory.giveBack(slots);
        memory.giveBack(longKeys);
    }

    /** Applies the additions that are waiting, which may overflow. */
    void applyQueue() {
        touch();
        try {
            for (int i = 0; i < queued; i++) {
                apply(queuedHashes[i], queue[i * SLOT_LONGS], queue[i * SLOT_LONGS + 1], queue[i * SLOT_LONGS + 2]);
            }
        } catch (RuntimeException e) {
            throw TaskAbort.code(e);
        }
        queued = 0;
        queuedKeyBytes = 0;
    }

    private void touch() {
        long sum = 0;
        for (int i = 0; i < queued; i++) {
            int slot = slotOf(queuedHashes[i]);
            sum += slots[slot] + slots[slot + 2];
        }
        if (queuedKeyBytes > 0 && longKeyBytes > 0) {
            for (int i = 0; i < queued; i++) {
                sum += touchLongKey(slotOf(queuedHashes[i]));
            }
        }
        touched += sum;
    }

    private void apply(long hash, long first, long second, long value) {
        long[] table = slots;
        for (int slot = slotOf(hash); ; slot = slot + SLOT_LONGS == table.length ? 0 : slot + SLOT_LONGS) {
            long found = table[slot + 1];
            if (table[slot] == first
                    && (second < 0 ? found < 0 && sameLongKey((int) found, (int) second) : found == second)) {
                table[slot + 2] = fold.applyAsLong(table[slot + 2], value);
                return;
            }
            if (found == 0) {
                insert(slot, first, second, value);
                return;
            }
        }
    }

    private boolean sameLongKey(int stored, int waiting) {
        return Arrays.equals(
                longKeys,
                stored,
                stored + Integer.BYTES + Words.getInt(longKeys, stored),
                queuedKeys,
                waiting,
                waiting + Integer.BYTES + Words.getInt(queuedKeys, waiting));
    }

    private void insert(int slot, long first, long second, long value) {
        slots[slot] = first;
        slots[slot + 1] = second < 0 ? LONG_KEY_TAG | storeLongKey((int) second) : second;
        slots[slot + 2] = value;
        size++;
        if (longKeyBytes > maxLongKeyBytes || (size == sizeLimit && slots.length == maxSlots * SLOT_LONGS)) {
            drain(overflow);
            Arrays.fill(slots, 0);
        } else if (size == sizeLimit) {
            grow();
        }
    }

    private int storeLongKey(int waiting) {
        int bytes = Integer.BYTES + Words.getInt(queuedKeys, waiting);
        int needed = longKeyBytes + bytes;
        if (needed > longKeys.length) {
            int most = Math.max(needed, maxLongKeyBytes + QUEUED_KEY_BYTES);
            byte[] larger =
                    memory.bytes(Math.clamp(Math.max(3L * longKeys.length, QUEUED_KEY_BYTES), needed, most), most);
            System.arraycopy(longKeys, 0, larger, 0, longKeyBytes);
            memory.giveBack(longKeys);
            longKeys = larger;
        }
        System.arraycopy(queuedKeys, waiting, longKeys, longKeyBytes, bytes);
        longKeyBytes = needed;
        return needed - bytes;
    }

    private void grow() {
        long[] old = slots;
        slots = emptySlots(Math.min(maxSlots, old.length / SLOT_LONGS * 4));
        for (int from = 0; from < old.length; from += SLOT_LONGS) {
            if (old[from + 1] != 0) {
                int slot = slotOf(hash(old[from], old[from + 1]));
                while (slots[slot + 1] != 0) {
                    slot = slot + SLOT_LONGS == slots.length ? 0 : slot + SLOT_LONGS;
                }
                slots[slot] = old[from];
                slots[slot + 1] = old[from + 1];
                slots[slot + 2] = old[from + 2];
            }
        }
        memory.giveBack(old);
    }

    /** A table that may still grow is kept sparse, since every collision costs a mispredicted branch. */
    private long[] emptySlots(int count) {
        long[] empty = memory.longs(count * SLOT_LONGS, count * SLOT_LONGS);
        Arrays.fill(empty, 0);
        shift = Long.SIZE - Integer.numberOfTrailingZeros(count);
        sizeLimit = count == maxSlots ? count / 4 * 3 : count / 2;
        return empty;
    }

    private void drain(ObjLongConsumer<Bytes> action) {
        ByteBuffer shortKey = ByteBuffer.allocate(2 * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int slot = 0; slot < slots.length; slot += SLOT_LONGS) {
            if (longKeyBytes > 0 && slot % (QUEUE_LENGTH * SLOT_LONGS) == 0) {
                touchLongKeys(slot);
            }
            long second = slots[slot + 1];
            if (second == 0) {
                continue;
            }
            if (second < 0) {
                keyView.moveTo(longKeys, (int) second + Integer.BYTES, Words.getInt(longKeys, (int) second));
            } else {
                shortKey.putLong(0, slots[slot]).putLong(Long.BYTES, second);
                keyView.moveTo(shortKey.array(), 0, (int) (second >>> TAG_SHIFT) - 1);
            }
            action.accept(keyView, slots[slot + 2]);
        }
        size = 0;
        longKeyBytes = 0;
    }

    private void touchLongKeys(int from) {
        long sum = 0;
        for (int slot = from; slot < Math.min(slots.length, from + QUEUE_LENGTH * SLOT_LONGS); slot += SLOT_LONGS) {
            sum += touchLongKey(slot);
        }
        touched += sum;
    }

    /** Any other slot reads the array's start, which spares a branch. */
    private byte touchLongKey(int slot) {
        long second = slots[slot + 1];
        return longKeys[(int) (second & (second >> 63))];
    }

    private long hash(long first, long second) {
        return second < 0 ? first : Words.hash(first, second, seed);
    }

    private int slotOf(long hash) {
        return (int) (hash >>> shift) * SLOT_LONGS;
    }
}
