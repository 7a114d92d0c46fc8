package quern.engine.table;

import quern.api.Bytes;

/**
 * How one file of CSV or TSV is written.
 *
 * @param padded whether spaces follow each separator, and so belong to no value
 */
record Dialect(char separator, boolean quotes, boolean padded) {
    static final char QUOTE = '"';

    /** Whether a quoted value is open at the line's end. Only a quote that starts a field opens one. */
    boolean endsInsideQuotes(Bytes line, boolean startsInside) {
        boolean inside = startsInside;
        for (int at = firstQuote(line); at >= 0; at = line.indexOf(QUOTE, at + 1)) {
            if (!inside) {
                inside = startsField(line, at);
            } else if (at + 1 < line.length() && line.byteAt(at + 1) == QUOTE) {
                at++;
            } else {
                inside = false;
            }
        }
        return inside;
    }

    /** Where the first quote that could mean something is, or -1. */
    int firstQuote(Bytes text) {
        return quotes ? text.indexOf(QUOTE) : -1;
    }

    private boolean startsField(Bytes line, int index) {
        int at = index;
        while (padded && at > 0 && line.byteAt(at - 1) == ' ') {
            at--;
        }
        return at == 0 || line.byteAt(at - 1) == separator;
    }

    String separatorName() {
        return separator == '\t' ? "tabs" : "'" + separator + "'";
    }
}
