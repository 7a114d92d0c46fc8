package quern.api;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.ObjLongConsumer;

/**
 * A range of one input file, and where its records go.
 *
 * @param <T> the records
 */
public interface InputPart<T> {
    String path();

    long fileSize();

    long offset();

    long length();

    /** The file's stored bytes, from any position to its end. The stream is not buffered. */
    InputStream openAt(long position) throws IOException;

    /** The whole file, decompressed if its name says so. */
    InputStream openDecompressed() throws IOException;

    /** Gives each {@link Input#lines line} that starts in this part, with its offset. */
    void forEachLine(ObjLongConsumer<Bytes> action) throws IOException;

    /** Like {@link #forEachLine}, for the lines that {@link Input#linesMatching match}. */
    void forEachLineMatching(String regex, ObjLongConsumer<Bytes> action) throws IOException;

    /** Hands a record to the job. The offset, which differs for each record, names it in errors. */
    void emit(T record, long offset);

    /** Reports a malformed record. That fails the job, unless it is one of those that the job may skip. */
    void reject(Bytes text, long offset, String reason);

    TaskContext context();
}
