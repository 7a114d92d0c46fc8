package quern.api;

import java.io.OutputStream;

/**
 * A directory, and how to write records to its parts.
 *
 * @param <T> the records
 */
public record Output<T>(String path, OutputFormat<T> format, Compression compression) {
    public Output(String path, OutputFormat<T> format) {
        this(path, format, Compression.NONE);
    }

    /**
     * One line for each record, in UTF-8. {@link Bytes} are written unchanged. The fields of a {@link Pair},
     * {@link Total}, {@link Row} or any Java record are separated by tabs. Anything else is written as its string. In a
     * job that reads a {@link Table}, a tab or line break inside a field is written {@code \t}, {@code \n} or
     * {@code \r}.
     */
    public static Output<Object> text(String path) {
        return new Output<>(path, Standard.TEXT);
    }

    /**
     * CSV for spreadsheets. Each part starts with the names of its first record's fields, and text that a spreadsheet
     * would run as a formula gets an apostrophe in front.
     */
    public static Output<Object> csv(String path) {
        return new Output<>(path, Standard.CSV);
    }

    /** One JSON object for each record. Bytes that are not valid text fail the job. */
    public static Output<Object> jsonLines(String path) {
        return new Output<>(path, Standard.JSONL);
    }

    /** Compresses each part, and ends its name accordingly. {@code --compress} overrides this. */
    public Output<T> compressed(Compression method) {
        return new Output<>(path, format, method);
    }

    /** The formats that the engine writes itself. {@code --output-format} swaps one for another. */
    public enum Standard implements OutputFormat<Object> {
        TEXT,
        CSV,
        JSONL;

        @Override
        public Writer<Object> open(OutputStream part, TaskContext context) {
            throw new UnsupportedOperationException("The engine writes " + this + " itself.");
        }
    }

    public enum Compression {
        NONE(""),
        GZIP(".gz"),
        ZSTD(".zst"),
        BZIP2(".bz2"),
        /** A zlib stream, which is Hadoop's default. */
        DEFLATE(".deflate");

        private final String suffix;

        Compression(String suffix) {
            this.suffix = suffix;
        }

        /** How the name of such a file ends. */
        public String suffix() {
            return suffix;
        }
    }
}
