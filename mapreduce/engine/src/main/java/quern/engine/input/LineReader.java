package quern.engine.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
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
    private final Sieve endings = new LineEndings();
    private final @Nullable Sieve candidates;
    private byte[] buffer;
    private long bufferOffset;
    private int position;
    private int filled;
    private int nextCandidate;

    /** The candidate last skipped to. Where lines end in a lone CR no skip succeeds, and one try is enough. */
    private int approached;

    private long passedOver;

    /** The buffer is padded for a {@link Sieve}. Given a sieve of candidates, it passes over the lines that have none. */
    LineReader(
            InputStream in, String path, byte[] buffer, int maxLineBytes, Charset charset, @Nullable Sieve candidates) {
        this.in = in;
        this.path = path;
        this.buffer = buffer;
        this.maxLineBytes = maxLineBytes;
        this.line = Bytes.movable(charset);
        this.candidates = candidates;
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
            if (candidates != null && findCandidate(candidates) != approached && skipToCandidate(end)) {
                continue;
            }
            int stop = endings.next(position);
            if (stop == filled) {
                stop = readToEndOfLine(end);
            }
            long offset = bufferOffset + position;
            int from = offset == 0 && startsWithMark(stop) ? BYTE_ORDER_MARK.length : position;
            if (from == filled) {
                return;
            }
            checkLength(from, stop);
            if (candidates == null || findCandidate(candidates) < stop) {
                action.accept(line.moveTo(buffer, from, stop - from), offset);
            } else {
                passedOver++;
            }
            passEnding(stop, end);
        }
    }

    /** How many lines had no candidate. */
    long passedOver() {
        return passedOver;
    }

    private int findCandidate(Sieve sieve) {
        if (nextCandidate < position) {
            nextCandidate = sieve.next(position);
        }
        return nextCandidate;
    }

    /** Counts the whole lines before the next candidate without cutting them apart. Returns whether there were any. */
    private boolean skipToCandidate(long end) {
        approached = nextCandidate;
        // No line that is too long may be passed over.
        int to = (int) Math.min(nextCandidate, Math.min(end - bufferOffset, (long) position + maxLineBytes));
        to = LineEndings.afterLastFeed(buffer, position, to);
        passedOver += LineEndings.count(buffer, position, to);
        boolean moves = to > position;
        position = to;
        return moves;
    }

    /** Passes over the rest of an earlier range's line. Returns false if no line starts in this range. */
    private boolean skipLine(long end) throws IOException {
        int stop;
        do {
            position = filled;
            if (bufferOffset + position >= end || !refill(end)) {
                return false;
            }
            stop = endings.next(position);
        } while (stop == filled);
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
            int stop = endings.next(scanned);
            if (stop < filled) {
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
        if (kept == capacity()) {
            buffer = Arrays.copyOf(
                    buffer, (int) Math.min(2L * kept, (long) maxLineBytes + BUFFER_BYTES) + Sieve.PADDING_BYTES);
        } else if (position > 0) {
            System.arraycopy(buffer, position, buffer, 0, kept);
        }
        bufferOffset += position;
        position = 0;
        long leftInRange = end - (bufferOffset + kept);
        long wanted = leftInRange > 0 ? leftInRange : Math.max(kept, MIN_READ_PAST_END);
        int count = in.readNBytes(buffer, kept, (int) Math.min(capacity() - kept, wanted));
        filled = kept + count;
        endings.look(buffer, filled);
        if (candidates != null) {
            candidates.look(buffer, filled);
            nextCandidate = -1;
            approached = -1;
        }
        return count > 0;
    }

    private int capacity() {
        return buffer.length - Sieve.PADDING_BYTES;
    }
}
