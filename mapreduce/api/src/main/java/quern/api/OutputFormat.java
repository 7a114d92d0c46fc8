package quern.api;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Writes records to files.
 *
 * @param <T> the records
 */
@FunctionalInterface
public interface OutputFormat<T> {
    /** Starts one part. The stream is buffered, and is closed for you after the writer. */
    Writer<T> open(OutputStream part, TaskContext context) throws IOException;

    /** What follows {@code part-00000} in a part's name. */
    default String suffix() {
        return "";
    }

    /** Writes one part's records. */
    @FunctionalInterface
    interface Writer<T> {
        void write(T record) throws IOException;

        /** Writes whatever is still held back. */
        default void finish() throws IOException {}
    }
}
