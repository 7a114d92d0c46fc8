package quern.api;

import java.io.OutputStream;

/**
 * A directory, and how to write records to its parts.
 *
 * @param <T> the records
 */
public record Output<T>(String path, OutputFormat<T> format) {
    /**
     * One line for each record, in UTF-8. {@link Bytes} are written unchanged. The fields of a {@link Pair},
     * {@link Total}, {@link Row} or any Java record are separated by tabs. Anything else is written as its string.
     */
    public static Output<Object> text(String path) {
        return new Output<>(path, Standard.TEXT);
    }

    /** The formats that the engine writes itself. {@code --output-format} swaps one for another. */
    public enum Standard implements OutputFormat<Object> {
        TEXT;

        @Override
        public Writer<Object> open(OutputStream part, TaskContext context) {
            throw new UnsupportedOperationException("The engine writes " + this + " itself.");
        }
    }
}
