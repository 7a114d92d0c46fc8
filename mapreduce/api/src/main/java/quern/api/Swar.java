package quern.api;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at eight bytes at a time, held little-endian in a long. A mask has the top bit of each byte that matches. */
final class Swar {
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F * ONES;
    private static final long TOP_BITS = ~LOW_BITS;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Swar() {}

    /** Bytes past the array's end read as 0. */
    static long load(byte[] array, int index) {
        return index <= array.length - Long.BYTES ? (long) LONGS.get(array, index) : loadTail(array, index);
    }

    private static long loadTail(byte[] array, int index) {
        long word = 0;
        for (int i = array.length - 1; i >= index; i--) {
            word = word << 8 | (array[i] & 0xFF);
        }
        return word;
    }

    static long repeat(char value) {
        return (value & 0xFF) * ONES;
    }

    static long equalMask(long word, long repeated) {
        long difference = word ^ repeated;
        return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
    }

    /** Where either byte first occurs, or some index from {@code to} up. */
    static int indexOfEither(byte[] array, int from, int to, char one, char other) {
        long ones = repeat(one);
        long others = repeat(other);
        int at = from;
        for (int safe = Math.min(to, array.length - 2 * Long.BYTES); at < safe; at += 2 * Long.BYTES) {
            long low = (long) LONGS.get(array, at);
            long high = (long) LONGS.get(array, at + Long.BYTES);
            long inLow = firstEqualMask(low, ones) | firstEqualMask(low, others);
            long inHigh = firstEqualMask(high, ones) | firstEqualMask(high, others);
            if ((inLow | inHigh) != 0) {
                int index = first(inLow);
                return at + index + (first(inHigh) & -(index >>> 3));
            }
        }
        while (at < to && array[at] != (byte) one && array[at] != (byte) other) {
            at++;
        }
        return at;
    }

    /** Cheaper than {@link #equalMask}, but only its first match can be trusted. */
    private static long firstEqualMask(long word, long repeated) {
        long difference = word ^ repeated;
        return (difference - ONES) & ~difference & TOP_BITS;
    }

    static int first(long mask) {
        return Long.numberOfTrailingZeros(mask) >>> 3;
    }

    /** One bit for each byte that is a space, or lies from tab to carriage return. */
    static long whiteSpaceBits(long word) {
        long low = word & LOW_BITS;
        long control = (low + (0x80 - '\t') * ONES) & ~(low + (0x80 - '\r' - 1) * ONES);
        long space = ~((low ^ (' ' * ONES)) + LOW_BITS);
        long mask = (control | space) & ~word & TOP_BITS;
        return ((mask >>> 7) * 0x0102040810204080L) >>> 56;
    }
}
