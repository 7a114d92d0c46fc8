package quern.engine.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import quern.api.Bytes;
import quern.common.job.TaskFailure;
import quern.common.settings.Units;
import quern.engine.failure.TaskAbort;

/**
 * Cuts a stream into lines at LF, CRLF or a lone CR. A range owns the lines that start in it, so however a file is
 * split, each line is read once and whole.
 */
final class LineReader {
    /** Small enough to stay in the processor's cache between the read and the scan. */
    static final int BUFFER_BYTES = 256 << 10;

    private static final int MIN_READ_PAST_END = 1024;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final InputStream in;
    private final String path;
    private final int maxLineBytes;
    private final Bytes line;
    private final Bytes window;
    private final Consumer<Bytes> onRefill;
    private byte[] buffer;
    private long bufferOffset;
    private int position;
    private int filled;

    /** The listener is shown the buffer each time that it changes; the lines that follow are views of it. */
    LineReader(
            InputStream in, String path, byte[] buffer, int maxLineBytes, Charset charset, Consumer<Bytes> onRefill) {
        this.in = in;
        this.path = path;
        this.buffer = buffer;
        this.maxLineBytes = maxLineBytes;
        this.line = Bytes.movable(charset);
        this.window = Bytes.movable(charset);
        this.onRefill = onRefill;
    }

    /** Where the stream must stand for {@link #read}: a byte early, to see whether the range starts with a line. */
    static long firstByteFor(long start) {
        return Math.max(0, start - 1);
    }

    void read(long start, long end, ObjLongConsumer<Bytes> action) throws IOException {
        bufferOffset = firstByteFor(start);
        if (start > 0 && !skipLine(end)) {
            return;
        }
        while (bufferOffset + position < end) {
            int stop = window.indexOfEither('\n', '\r', position);
            if (stop < 0) {
                stop = readToEndOfLine(end);
            }
            long offset = bufferOffset + position;
            int from = offset == 0 && startsWithMark(stop) ? BYTE_ORDER_MARK.length : position;
            if (from == filled) {
                return;
            }
            checkLength(from, stop);
            action.accept(line.moveTo(buffer, from, stop - from), offset);
            passEnding(stop, end);
        }
    }

    /** Passes over the rest of an earlier range's line. Returns false if no line starts in this range. */
    private boolean skipLine(long end) throws IOException {
        int stop;
        do {
            position = filled;
            if (bufferOffset + position >= end || !refill(end)) {
                return false;
            }
            stop = window.indexOfEither('\n', '\r', position);
        } while (stop < 0);
        passEnding(stop, end);
        return true;
    }

    /** Returns where the line's ending is, or the end of the stream. */
    private int readToEndOfLine(long end) throws IOException {
        while (true) {
            int scanned = filled - position;
            checkLength(position + (bufferOffset + position == 0 ? BYTE_ORDER_MARK.length : 0), filled);
            if (!refill(end)) {
                return filled;
            }
            int stop = window.indexOfEither('\n', '\r', scanned);
            if (stop >= 0) {
                return stop;
            }
        }
    }

    private void passEnding(int stop, long end) throws IOException {
        position = Math.min(stop + 1, filled);
        if (stop < filled && buffer[stop] == '\r' && (position < filled || refill(end)) && buffer[position] == '\n') {
            position++;
        }
    }

    private boolean startsWithMark(int stop) {
        return stop >= BYTE_ORDER_MARK.length
                && Arrays.equals(buffer, 0, BYTE_ORDER_MARK.length, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length);
    }

    private void checkLength(int from, int to) {
        if (to - from > maxLineBytes) {
            throw TaskAbort.input(
                    "A line is longer than " + Units.formatSize(maxLineBytes)
                            + ". If that is meant, raise the setting max-line.",
                    new TaskFailure.BadRecord(
                            path,
                            bufferOffset + position,
                            line.moveTo(buffer, from, to - from).preview()));
        }
    }

    /** Moves the unread bytes to the front and reads more. Past the range's end it reads little, as that may be remote. */
    private boolean refill(long end) throws IOException {
        int kept = filled - position;
        if (kept == buffer.length) {
            buffer = Arrays.copyOf(buffer, (int) Math.min(2L * kept, (long) maxLineBytes + BUFFER_BYTES));
        } else if (position > 0) {
            System.arraycopy(buffer, position, buffer, 0, kept);
        }
        bufferOffset += position;
        position = 0;
        long leftInRange = end - (bufferOffset + kept);
        long wanted = leftInRange > 0 ? leftInRange : Math.max(kept, MIN_READ_PAST_END);
        int count = in.readNBytes(buffer, kept, (int) Math.min(buffer.length - kept, wanted));
        filled = kept + count;
        onRefill.accept(window.moveTo(buffer, 0, filled));
        return count > 0;
    }
}
