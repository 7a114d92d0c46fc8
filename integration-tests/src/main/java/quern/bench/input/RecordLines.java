package quern.bench.input;

import static java.nio.charset.StandardCharsets.US_ASCII;

import quern.api.BytesBuilder;

/** TeraSort's shape: ten random bytes, a tab, the record's number in 32 hex digits, and 14 runs of one hex digit. */
final class RecordLines implements Lines {
    private static final byte[] HEX = "0123456789ABCDEF".getBytes(US_ASCII);

    private final Dice dice;
    private final byte[] line = (" ".repeat(10) + "\t" + "0".repeat(32 + 56)).getBytes(US_ASCII);
    private long number;

    RecordLines(Dice dice) {
        this.dice = dice;
    }

    @Override
    public void appendTo(BytesBuilder out) {
        for (int i = 0; i < 10; i++) {
            line[i] = (byte) ('!' + dice.below(94));
        }
        for (int i = 0; i < 16; i++) {
            line[42 - i] = HEX[(int) (number >>> (4 * i)) & 15];
        }
        number++;
        long filler = dice.next();
        for (int i = 0; i < 56; i++) {
            line[43 + i] = HEX[(int) (filler >>> (i & ~3)) & 15];
        }
        out.append(line, 0, line.length);
    }
}
