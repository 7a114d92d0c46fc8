package quern.engine.streaming;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import quern.api.Bytes;

/** Finds the fields of a line, between separators of one or more bytes. */
public final class Fields {
    private final byte[] separator;

    public Fields(String separator) {
        this.separator = separator.getBytes(UTF_8);
    }

    public int separatorBytes() {
        return separator.length;
    }

    /** Where the separator after the first {@code count} fields is, or the line's length if there is none. */
    public int endOf(Bytes line, int count) {
        int end = next(line, 0);
        for (int i = 1; i < count && end < line.length(); i++) {
            end = next(line, end + separator.length);
        }
        return end;
    }

    /** Where a field starts, counting from 1, or -1 if the line has too few. */
    public int startOf(Bytes line, int field) {
        if (field == 1) {
            return 0;
        }
        int end = endOf(line, field - 1);
        return end < line.length() ? end + separator.length : -1;
    }

    private int next(Bytes line, int from) {
        char first = (char) separator[0];
        int at = line.indexOf(first, from);
        while (at >= 0 && separator.length > 1 && !isSeparatorAt(line, at)) {
            at = line.indexOf(first, at + 1);
        }
        return at < 0 ? line.length() : at;
    }

    private boolean isSeparatorAt(Bytes line, int at) {
        int end = Math.min(at + separator.length, line.length());
        return Arrays.equals(line.array(), line.offset() + at, line.offset() + end, separator, 0, separator.length);
    }
}
