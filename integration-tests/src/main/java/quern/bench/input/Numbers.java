package quern.bench.input;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.OutputStream;

/** Writes the numbers below a count, each once, in nine digits and between a prefix and a suffix. */
public record Numbers(int count, String prefix, String suffix) {
    public static final int DIGITS = 9;

    /** A prime above any count, so that stepping by it visits every number. */
    private static final long SHUFFLING_STEP = 2_654_435_761L;

    private static final int BATCH = 10_000;

    public void writeAscending(OutputStream out) throws IOException {
        write(1, out);
    }

    public void writeShuffled(OutputStream out) throws IOException {
        write(SHUFFLING_STEP, out);
    }

    private void write(long step, OutputStream out) throws IOException {
        String item = prefix + "0".repeat(DIGITS) + suffix;
        byte[] batch = item.repeat(BATCH).getBytes(US_ASCII);
        for (int first = 0; first < count; first += BATCH) {
            int items = Math.min(BATCH, count - first);
            for (int i = 0; i < items; i++) {
                int rest = (int) ((first + i) * step % count);
                for (int digit = DIGITS - 1; digit >= 0; digit--, rest /= 10) {
                    batch[i * item.length() + prefix.length() + digit] = (byte) ('0' + rest % 10);
                }
            }
            out.write(batch, 0, items * item.length());
        }
    }
}
