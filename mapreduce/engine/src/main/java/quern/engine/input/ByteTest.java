package quern.engine.input;

import java.util.Arrays;

/** Accepts the bytes that have certain bits. It stands for one byte exactly, and for a set of them with some to spare. */
record ByteTest(int mask, int bits) {
    private static final int MAX_FOUND = 512;

    static ByteTest of(int value) {
        return new ByteTest(0xFF, value & 0xFF);
    }

    /** The strictest test that accepts all that either does. */
    ByteTest or(ByteTest other) {
        int agreed = mask & other.mask & ~(bits ^ other.bits);
        return new ByteTest(agreed, bits & agreed);
    }

    boolean accepts(int value) {
        return (value & mask) == bits;
    }

    /** The first few starts, below {@code end}, from which it accepts the byte at this distance. */
    int[] find(byte[] bytes, int distance, int end) {
        int[] starts = new int[MAX_FOUND];
        int count = 0;
        for (int start = 0; start < end && count < starts.length; start++) {
            starts[count] = start;
            count += accepts(bytes[start + distance]) ? 1 : 0;
        }
        return Arrays.copyOf(starts, count);
    }

    /** Those of the starts from which it accepts the byte at this distance. */
    int[] keep(int[] starts, byte[] bytes, int distance) {
        int[] kept = new int[starts.length];
        int count = 0;
        for (int start : starts) {
            kept[count] = start;
            count += accepts(bytes[start + distance]) ? 1 : 0;
        }
        return Arrays.copyOf(kept, count);
    }

    /** How many bytes it accepts, given how often each occurs. */
    int frequency(int[] frequencies) {
        int sum = 0;
        for (int value = 0; value < frequencies.length; value++) {
            sum += accepts(value) ? frequencies[value] : 0;
        }
        return sum;
    }
}
