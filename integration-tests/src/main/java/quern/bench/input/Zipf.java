package quern.bench.input;

/** Draws ranks by Zipf's law in constant time, from Walker's alias table. */
final class Zipf {
    /** Each holds a 32-bit threshold above its alias. */
    private final long[] cells;

    Zipf(int ranks, double exponent) {
        double[] shares = new double[ranks];
        double sum = 0;
        for (int i = 0; i < ranks; i++) {
            shares[i] = StrictMath.pow(i + 1, -exponent);
            sum += shares[i];
        }
        cells = new long[ranks];
        int[] small = new int[ranks];
        int[] large = new int[ranks];
        int smallCount = 0;
        int largeCount = 0;
        for (int i = 0; i < ranks; i++) {
            shares[i] *= ranks / sum;
            cells[i] = i;
            if (shares[i] < 1) {
                small[smallCount++] = i;
            } else {
                large[largeCount++] = i;
            }
        }
        while (smallCount > 0 && largeCount > 0) {
            int taker = small[--smallCount];
            int giver = large[largeCount - 1];
            cells[taker] = (long) (shares[taker] * 0x1p32) << 32 | giver;
            shares[giver] -= 1 - shares[taker];
            if (shares[giver] < 1) {
                small[smallCount++] = large[--largeCount];
            }
        }
    }

    int draw(Dice dice) {
        long random = dice.next();
        int cell = (int) (((random >>> 32) * cells.length) >>> 32);
        return (random & 0xFFFFFFFFL) < cells[cell] >>> 32 ? cell : (int) cells[cell];
    }
}
