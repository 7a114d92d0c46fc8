package quern.bench.input;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;

/** The inputs that are a directory. */
public enum Corpus implements Data {
    /** 64 files of text. */
    DOCUMENTS,
    /** Eight files of access log. The size is that before compression. */
    GZIPPED,
    /** {@code orders.csv}, and the {@code customers.csv} that they refer to, which is an eighth of the size. */
    SHOP;

    private static final int CUSTOMER_BYTES = 64;

    @Override
    public void create(Path path, long seed, long size) throws IOException {
        Files.createDirectory(path);
        Dice dice = new Dice(seed);
        switch (this) {
            case DOCUMENTS -> spread(new TextLines(dice), size, path, 64, ".txt");
            case GZIPPED -> spread(new AccessLines(dice), size, path, 8, ".log.gz");
            case SHOP -> {
                Shop shop = new Shop(dice, Math.toIntExact(size / 8 / CUSTOMER_BYTES));
                write(shop.customersInCsv(), size / 8, path.resolve("customers.csv"));
                write(shop.ordersInCsv(), size / 8 * 7, path.resolve("orders.csv"));
            }
        }
    }

    private static void spread(Lines lines, long size, Path directory, int files, String suffix) throws IOException {
        for (int i = 0; i < files; i++) {
            write(lines, size / files, directory.resolve(i + suffix));
        }
    }

    private static void write(Lines lines, long size, Path file) throws IOException {
        try (OutputStream stored = Files.newOutputStream(file);
                OutputStream out = file.toString().endsWith(".gz") ? new GZIPOutputStream(stored, 1 << 16) : stored) {
            lines.write(size, out);
        }
    }
}
