package quern.bench.input;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The inputs that are one file. */
public enum Kind implements Data {
    TEXT,
    RECORDS,
    ACCESS,
    LINKS,
    PAGES,
    ORDERS_CSV,
    ORDERS_JSON,
    PROSE,
    PREFIXED,
    ASCENDING,
    DESCENDING,
    EQUAL,
    COLLIDING,
    SHORT_LINES,
    LONG_LINES;

    private static final int CUSTOMERS = 2_000_000;

    @Override
    public void create(Path path, long seed, long size) throws IOException {
        try (OutputStream out = Files.newOutputStream(path)) {
            generate(seed, size, out);
        }
    }

    /** A smaller input is the start of a larger one. */
    public void generate(long seed, long size, OutputStream out) throws IOException {
        lines(new Dice(seed)).write(size, out);
    }

    private Lines lines(Dice dice) throws IOException {
        return switch (this) {
            case TEXT -> new TextLines(dice);
            case RECORDS -> new RecordLines(dice);
            case ACCESS -> new AccessLines(dice);
            case LINKS -> new LinkLines(dice);
            case PAGES -> OddLines.pages(dice);
            case ORDERS_CSV -> new Shop(dice, CUSTOMERS).ordersInCsv();
            case ORDERS_JSON -> new Shop(dice, CUSTOMERS).ordersInJson();
            case PROSE -> OddLines.prose(dice);
            case PREFIXED -> OddLines.prefixed(dice);
            case ASCENDING -> OddLines.counting(dice, 1);
            case DESCENDING -> OddLines.counting(dice, -1);
            case EQUAL -> OddLines.equal(dice);
            case COLLIDING -> OddLines.colliding(dice);
            case SHORT_LINES -> out -> out.append(dice.letters(dice.below(4)));
            case LONG_LINES -> OddLines.joined(new TextLines(dice), dice, 40_000);
        };
    }
}
