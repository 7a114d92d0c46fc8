package quern.api;

import java.io.IOException;

/**
 * Reads records from files.
 *
 * @param <T> the records
 */
@FunctionalInterface
public interface InputFormat<T> {
    /** Emits the records that belong to one part of a file. Between them, a file's parts must emit each just once. */
    void read(InputPart<T> part) throws IOException;

    /** Whether a file may be cut into parts, at any byte. If not, each part is a whole file. */
    default boolean splittable() {
        return true;
    }
}
