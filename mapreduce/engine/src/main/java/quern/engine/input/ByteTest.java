package quern.engine.input;

/** Accepts the bytes that have certain bits. It stands for one byte exactly, and for a set of them with some to spare. */
record ByteTest(int mask, int bits) {
    static ByteTest of(int value) {
        return new ByteTest(0xFF, value & 0xFF);
    }

    /** The strictest test that accepts all that either does. */
    ByteTest or(ByteTest other) {
        int agreed = mask & other.mask & ~(bits ^ other.bits);
        return new ByteTest(agreed, bits & agreed);
    }

    /** How many bytes it accepts, given how often each occurs. */
    int frequency(int[] frequencies) {
        int sum = 0;
        for (int value = 0; value < frequencies.length; value++) {
            sum += (value & mask) == bits ? frequencies[value] : 0;
        }
        return sum;
    }
}
