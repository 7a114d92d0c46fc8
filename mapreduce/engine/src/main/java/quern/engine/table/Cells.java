package quern.engine.table;

import java.util.Arrays;
import quern.api.BadInputException;
import quern.api.Bytes;

/** Cuts one row of CSV or TSV into cells, where it lies. Only a cell that holds a doubled quote is ever copied. */
final class Cells {
    static final int MAX_COLUMNS = 100_000;
    static final String QUOTE_ADVICE = " If the file's quotes are plain text, add --no-quotes.";

    private final Dialect dialect;
    private byte[] array = {};
    private int rowOffset;
    private byte[] unquoted = {};
    private int[] starts = new int[16];
    private int[] ends = new int[starts.length];
    private boolean[] hasDoubledQuote = new boolean[starts.length];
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
        array = row.array();
        rowOffset = row.offset();
        int length = row.length();
        for (int from = 0, to; from <= length; from = to + 1) {
            while (dialect.padded() && from < length && row.byteAt(from) == ' ') {
                from++;
            }
            if (from < length && row.byteAt(from) == Dialect.QUOTE && dialect.quotes()) {
                to = addQuoted(row, from + 1);
            } else {
                int separator = row.indexOf(dialect.separator(), from);
                to = separator < 0 ? length : separator;
                add(from, to, false);
            }
        }
    }

    /** Adds the cell whose text starts here, after its quote. Returns where its separator is, or the row's end. */
    private int addQuoted(Bytes row, int from) {
        int first = row.indexOf(Dialect.QUOTE, from);
        int closing = first;
        while (closing >= 0 && closing + 1 < row.length() && row.byteAt(closing + 1) == Dialect.QUOTE) {
            closing = row.indexOf(Dialect.QUOTE, closing + 2);
        }
        if (closing < 0) {
            throw new BadInputException("A quote is never closed." + QUOTE_ADVICE);
        }
        if (closing + 1 < row.length() && row.byteAt(closing + 1) != dialect.separator()) {
            throw new BadInputException("Field " + (count + 1)
                    + " goes on after its closing quote. A quote inside quotes must be doubled." + QUOTE_ADVICE);
        }
        add(from, closing, closing != first);
        if (closing != first && unquoted.length < row.length()) {
            unquoted = new byte[row.length() + row.length() / 2];
        }
        return closing + 1;
    }

    private void add(int start, int end, boolean doubled) {
        if (count == starts.length) {
            if (count == MAX_COLUMNS) {
                throw new BadInputException(tooMany());
            }
            starts = Arrays.copyOf(starts, Math.min(2 * count, MAX_COLUMNS));
            ends = Arrays.copyOf(ends, starts.length);
            hasDoubledQuote = Arrays.copyOf(hasDoubledQuote, starts.length);
        }
        starts[count] = rowOffset + start;
        ends[count] = rowOffset + end;
        hasDoubledQuote[count++] = doubled;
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
        if (!hasDoubledQuote[index]) {
            return view.moveTo(array, starts[index], ends[index] - starts[index]);
        }
        // Each cell has the place in the copy that it has in the row, so several can be in use at once.
        int start = starts[index] - rowOffset;
        int end = start;
        for (int at = starts[index]; at < ends[index]; at += array[at] == Dialect.QUOTE ? 2 : 1) {
            unquoted[end++] = array[at];
        }
        return view.moveTo(unquoted, start, end - start);
    }
}
