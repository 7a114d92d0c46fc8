package quern.engine.table;

import java.io.IOException;
import quern.api.TableFormat.Finding;
import quern.engine.input.TextFile;

/**
 * What a run of lines does to the quoting. A part cannot tell whether its first line starts inside quotes, so it follows
 * both cases. The traces of a file's parts, applied in order, then tell each part how it starts.
 */
final class QuoteTrace {
    private QuoteTrace() {}

    /** Traces the lines that start from {@code from} up to {@code to}. */
    static Finding.Kind of(TextFile file, Header header, long from, long to) throws IOException {
        Dialect dialect = header.dialect();
        boolean[] inside = {false, true};
        if (dialect.quotes() && from < to) {
            file.forEachLine(from, to, (line, offset) -> {
                if (offset >= header.dataOffset() && dialect.firstQuote(line) >= 0) {
                    boolean agreed = inside[0] == inside[1];
                    inside[0] = dialect.endsInsideQuotes(line, inside[0]);
                    inside[1] = agreed ? inside[0] : dialect.endsInsideQuotes(line, inside[1]);
                }
            });
        }
        if (inside[0] == inside[1]) {
            return inside[0] ? Finding.Kind.ENDS_INSIDE : Finding.Kind.ENDS_OUTSIDE;
        }
        return inside[0] ? Finding.Kind.FLIPS : Finding.Kind.KEEPS;
    }

    static boolean endsInside(Finding.Kind trace, boolean startsInside) {
        return switch (trace) {
            case ENDS_INSIDE -> true;
            case ENDS_OUTSIDE -> false;
            case FLIPS -> !startsInside;
            case KEEPS, HEADER, KEYS -> startsInside;
        };
    }
}
