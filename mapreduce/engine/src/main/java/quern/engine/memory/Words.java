package quern.engine.memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Reads and hashes byte arrays a machine word at a time. */
public final class Words {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;
    private static final long GOLDEN = 0x9E3779B97F4A7C15L;

    /** The mask for each count of bytes. Looking it up spares a branch that no processor could predict. */
    private static final long[] LOW_BYTES = IntStream.rangeClosed(0, Long.BYTES)
            .mapToLong(count -> count == Long.BYTES ? -1L : (1L << (Byte.SIZE * count)) - 1)
            .toArray();

    private Words() {}

    public static int getInt(byte[] array, int index) {
        return (int) INTS.get(array, index);
    }

    public static long getLong(byte[] array, int index) {
        return (long) LONGS.get(array, index);
    }

    /** The low byte, eight times. */
    public static long repeat(int value) {
        return (value & 0xFF) * 0x0101010101010101L;
    }

    /** The top bit of each byte that is 0. */
    public static long zeroBytes(long word) {
        return ~(((word & LOW_BITS) + LOW_BITS) | word | LOW_BITS);
    }

    /** The top bit of each byte that has the value. */
    public static long equalBytes(long word, char value) {
        return zeroBytes(word ^ repeat(value));
    }

    public static void putInt(byte[] array, int index, int value) {
        INTS.set(array, index, value);
    }

    /** From 0 to 8 bytes, little-endian, padded with zeros. */
    public static long load(byte[] array, int index, int count) {
        return index <= array.length - Long.BYTES
                ? (long) LONGS.get(array, index) & LOW_BYTES[count]
                : loadNearEnd(array, index, count);
    }

    private static long loadNearEnd(byte[] array, int index, int count) {
        long word = 0;
        for (int i = count - 1; i >= 0; i--) {
            word = word << Byte.SIZE | (array[index + i] & 0xFF);
        }
        return word;
    }

    /** A key's first eight bytes. Where two keys' prefixes differ, they compare unsigned as the keys do. */
    public static long prefix(byte[] array, int offset, int length) {
        return Long.reverseBytes(load(array, offset, Math.min(length, Long.BYTES)));
    }

    /** How many bytes two stretches of the same length start with in common. */
    public static int sharedBytes(byte[] array, int from, byte[] other, int otherFrom, int length) {
        int mismatch =
                length == 0 ? 0 : Arrays.mismatch(array, from, from + length, other, otherFrom, otherFrom + length);
        return mismatch < 0 ? length : mismatch;
    }

    public static long hash(byte[] array, int offset, int length, long seed) {
        long hash = length;
        int at = offset;
        int left = length;
        for (; left > 2 * Long.BYTES; left -= 2 * Long.BYTES, at += 2 * Long.BYTES) {
            hash = hash((long) LONGS.get(array, at), (long) LONGS.get(array, at + Long.BYTES), seed + hash);
        }
        int first = Math.min(left, Long.BYTES);
        return hash(load(array, at, first), load(array, at + first, left - first), seed + hash);
    }

    /** Its high bits are the best mixed. Whoever does not know the seed cannot choose keys that collide. */
    public static long hash(long first, long second, long seed) {
        long a = first ^ seed;
        long b = second ^ (seed * GOLDEN);
        return (a * b ^ Math.multiplyHigh(a, b)) * GOLDEN;
    }
}
