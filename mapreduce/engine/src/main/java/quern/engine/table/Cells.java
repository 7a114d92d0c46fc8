package quern.engine.table;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.Reader;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import quern.api.BadInputException;
import quern.api.Bytes;

/**
 * Cuts one row of CSV or TSV into cells. A row without quotes is cut where it lies. Any other goes through FastCSV,
 * each byte as one character, so that only the cells that a job wants are ever decoded.
 */
final class Cells {
    static final int MAX_COLUMNS = 100_000;
    static final String QUOTE_ADVICE = " If the file's quotes are plain text, add --no-quotes.";

    private final Dialect dialect;
    private final Feed feed = new Feed();
    private @Nullable Iterator<Cells> parser;

    private byte[] unquoted = new byte[0];
    private byte[] array = unquoted;
    private int[] starts = new int[16];
    private int[] ends = new int[starts.length];
    private int count;

    Cells(Dialect dialect) {
        this.dialect = dialect;
    }

    /**
     * Takes a whole row, in which no quote is left open.
     *
     * @throws BadInputException if it is malformed
     */
    void cut(Bytes row) {
        count = 0;
        if (dialect.firstQuote(row) >= 0) {
            parse(row);
            return;
        }
        array = row.array();
        for (int from = 0; from <= row.length(); ) {
            while (dialect.padded() && from < row.length() && row.byteAt(from) == ' ') {
                from++;
            }
            int separator = row.indexOf(dialect.separator(), from);
            int to = separator < 0 ? row.length() : separator;
            add(row.offset() + from, row.offset() + to);
            from = to + 1;
        }
    }

    private void parse(Bytes row) {
        if (unquoted.length < row.length()) {
            unquoted = new byte[row.length() + row.length() / 2];
        }
        array = unquoted;
        feed.start(row);
        Iterator<Cells> rows = parser != null ? parser : newParser();
        parser = null;
        try {
            rows.next();
        } catch (CsvParseException e) {
            throw new BadInputException(
                    count == MAX_COLUMNS
                            ? tooMany()
                            : "Field " + (count + 1)
                                    + " goes on after its closing quote. A quote inside quotes must be doubled."
                                    + QUOTE_ADVICE);
        }
        // A parser that has failed is somewhere in mid-row, so only one that has not is kept.
        parser = rows;
    }

    private Iterator<Cells> newParser() {
        return CsvReader.builder()
                .fieldSeparator(dialect.separator())
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(Integer.MAX_VALUE)
                .build(new Collector(), feed)
                .iterator();
    }

    private void add(int start, int end) {
        if (count == starts.length) {
            if (count == MAX_COLUMNS) {
                throw new BadInputException(tooMany());
            }
            starts = Arrays.copyOf(starts, Math.min(2 * count, MAX_COLUMNS));
            ends = Arrays.copyOf(ends, starts.length);
        }
        starts[count] = start;
        ends[count++] = end;
    }

    static String tooMany() {
        return "A table may have " + MAX_COLUMNS + " columns, and this one has more.";
    }

    int count() {
        return count;
    }

    /** How many cells there are up to the last one that holds more than spaces and tabs. */
    int extent() {
        for (int cell = count - 1; cell >= 0; cell--) {
            for (int at = starts[cell]; at < ends[cell]; at++) {
                if (array[at] != ' ' && array[at] != '\t') {
                    return cell + 1;
                }
            }
        }
        return 0;
    }

    /** Moves the view to a cell. */
    Bytes get(int index, Bytes view) {
        return view.moveTo(array, starts[index], ends[index] - starts[index]);
    }

    /** Gives the parser one row and its ending, less any padding. */
    private final class Feed extends Reader {
        private Bytes row = Bytes.EMPTY;
        private int position;
        private boolean atFieldStart;
        private boolean inQuotedField;
        private boolean inside;

        void start(Bytes next) {
            row = next;
            position = 0;
            atFieldStart = true;
            inQuotedField = false;
            inside = false;
        }

        @Override
        public int read(char[] target, int offset, int length) {
            if (position > row.length()) {
                return -1;
            }
            byte[] bytes = row.array();
            int from = row.offset() + position;
            int taken = Math.min(length, row.length() - position);
            for (int i = 0; i < taken; i++) {
                target[offset + i] = (char) (bytes[from + i] & 0xFF);
            }
            position += taken;
            int given = dialect.padded() ? dropPadding(target, offset, taken) : taken;
            if (taken < length) {
                // Not a line feed: after a quoted value that holds a lone CR, the parser would take that for half of a
                // CRLF.
                target[offset + given++] = '\r';
                position++;
            }
            return given;
        }

        private int dropPadding(char[] text, int offset, int length) {
            int kept = 0;
            for (int i = offset; i < offset + length; i++) {
                char next = text[i];
                if (atFieldStart && next == ' ') {
                    continue;
                }
                inQuotedField = atFieldStart ? next == Dialect.QUOTE : inQuotedField;
                inside ^= inQuotedField && next == Dialect.QUOTE;
                atFieldStart = !inside && next == dialect.separator();
                text[offset + kept++] = next;
            }
            return kept;
        }

        @Override
        public void close() {}
    }

    private final class Collector extends CsvCallbackHandler<Cells> {
        @Override
        protected void addField(char[] text, int offset, int length, boolean quoted) {
            int start = count == 0 ? 0 : ends[count - 1];
            for (int i = 0; i < length; i++) {
                unquoted[start + i] = (byte) text[offset + i];
            }
            add(start, start + length);
        }

        @Override
        protected Cells buildRecord() {
            return Cells.this;
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return count;
        }

        @Override
        protected void beginRecord(long line) {}

        @Override
        protected void setComment(char[] text, int offset, int length) {}

        @Override
        protected void setEmpty() {}
    }
}
