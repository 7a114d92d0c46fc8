package quern.engine.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import quern.api.BadInputException;
import quern.api.Bytes;
import quern.api.TableFormat;
import quern.common.settings.Units;
import quern.engine.failure.TaskAbort;

/**
 * Finds a file's separator and header. The header is the row that names the wanted columns and is wider than every row
 * above it, so titles are passed over but a row of data is not mistaken for it.
 */
final class HeaderSearch {
    private static final int MAX_ROWS_ABOVE = 50;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?\\1*");
    private static final Pattern TSV_NAME = Pattern.compile("(?i)\\.(tsv|tab)(\\.\\w+)?$");

    private final Head head;
    private final TableFormat.Options options;
    private final List<Head.Line> lines;
    private final String separators;

    private HeaderSearch(Head head, TableFormat.Options options) {
        this.head = head;
        this.options = options;
        Matcher hint = SEPARATOR_LINE.matcher(head.firstLine());
        boolean hinted =
                hint.matches() && TableFormat.Options.canSeparate(hint.group(1).charAt(0));
        this.lines = head.lines().subList(hinted ? 1 : 0, head.lines().size());
        if (options.separator() != TableFormat.Options.DETECT) {
            this.separators = String.valueOf(options.separator());
        } else if (hinted) {
            this.separators = hint.group(1);
        } else {
            this.separators = TSV_NAME.matcher(head.file().path()).find() ? "\t,;|" : ",;\t|";
        }
    }

    /** Gives nothing for a file with no rows at all. */
    static Optional<Header> find(Head head, TableFormat.Options options) throws IOException {
        return new HeaderSearch(head, options).find();
    }

    private Optional<Header> find() throws IOException {
        List<Header> found = new ArrayList<>();
        List<Header> likeliest = new ArrayList<>();
        for (int i = 0; i < separators.length(); i++) {
            char separator = separators.charAt(i);
            List<Header> rows = rowsIn(new Dialect(separator, options.quotes(), false));
            Optional<Header> padded = paddedHeader(separator);
            padded.or(() -> headerAmong(rows)).ifPresent(found::add);
            firstOfUsualWidth(rows).ifPresent(likeliest::add);
        }
        List<Header> wide = found.stream().filter(header -> header.cells() > 1).toList();
        if (wide.size() > 1) {
            throw refuse("could be separated by " + wide.get(0).dialect().separatorName() + " or by "
                    + wide.get(1).dialect().separatorName() + ". Say which with --separator.");
        }
        if (!found.isEmpty()) {
            return Optional.of(withDistinctNames(wide.isEmpty() ? found.getFirst() : wide.getFirst()));
        }
        if (isEmpty()) {
            return Optional.empty();
        }
        throw refuse(explain(likeliest));
    }

    /** The rows that are well formed and not blank, each as if it were the header. */
    private List<Header> rowsIn(Dialect dialect) {
        List<Header> rows = new ArrayList<>();
        Cells cells = new Cells(dialect);
        Bytes cell = Bytes.movable(head.file().charset());
        long[] lineOffset = {0};
        int[] seen = {0};
        RowJoiner joiner = new RowJoiner(dialect, head.file(), false, (row, _) -> {
            try {
                cells.cut(row);
            } catch (BadInputException e) {
                seen[0]++;
                return;
            }
            List<String> names = IntStream.range(0, cells.extent())
                    .mapToObj(i -> lenient(cells.get(i, cell)))
                    .toList();
            if (!names.isEmpty()) {
                rows.add(new Header(dialect, names, cells.count(), lineOffset[0] + 1, seen[0]++));
            }
        });
        for (int i = 0; i < lines.size() && seen[0] <= MAX_ROWS_ABOVE; i++) {
            lineOffset[0] = lines.get(i).offset();
            joiner.accept(lines.get(i).text(), lineOffset[0]);
        }
        return rows;
    }

    private static String lenient(Bytes text) {
        return new String(text.array(), text.offset(), text.length(), text.charset()).strip();
    }

    /** A file is padded if its header has a space after every separator between two names. */
    private Optional<Header> paddedHeader(char separator) {
        String gap = separator + " ";
        if (separator == ' '
                || lines.stream().noneMatch(line -> lenient(line.text()).contains(gap))) {
            return Optional.empty();
        }
        return headerAmong(rowsIn(new Dialect(separator, options.quotes(), true)))
                .filter(header -> {
                    String line = lines.stream()
                            .filter(candidate -> candidate.offset() + 1 == header.dataOffset())
                            .map(candidate -> lenient(candidate.text()))
                            .findFirst()
                            .orElseThrow();
                    String unquoted = line.replaceAll("\"[^\"]*+\"", "q")
                            .replaceAll("[ " + Pattern.quote("" + separator) + "]++$", "");
                    return unquoted.contains(gap) && unquoted.replace(gap, "").indexOf(separator) < 0;
                });
    }

    private Optional<Header> headerAmong(List<Header> rows) {
        Header header = null;
        int widest = 0;
        for (Header row : rows) {
            if (row.names().size() > widest
                    && ColumnNames.missing(options.named(), row.names()).isEmpty()) {
                // A lone name is a title that happens to be a column's name too. Anything wider may as well be the
                // header.
                if (header != null && header.names().size() > 1) {
                    throw refuse("has two rows that could be its header: one starts "
                            + ColumnNames.show(header.names().getFirst()) + " and a wider one "
                            + ColumnNames.show(row.names().getFirst()) + ". Remove the one that is not.");
                }
                header = row;
            }
            widest = Math.max(widest, row.names().size());
        }
        return Optional.ofNullable(header);
    }

    /** The row to show to someone who asked for a column that is not there. */
    private static Optional<Header> firstOfUsualWidth(List<Header> rows) {
        int[] widths =
                rows.stream().mapToInt(row -> row.names().size()).sorted().toArray();
        return rows.stream()
                .filter(row -> row.names().size() >= widths[widths.length / 2])
                .findFirst();
    }

    private Header withDistinctNames(Header header) {
        List<String> names = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        int[] matches = TableFormat.match(options.named(), header.names());
        for (String name : header.names()) {
            if (matches[names.size()] >= 0 && header.names().lastIndexOf(name) != names.size()) {
                throw refuse("has more than one column named " + ColumnNames.show(name) + ". Rename all but one.");
            }
            if (options.others() && name.indexOf('\uFFFD') >= 0) {
                throw refuse(notInEncoding());
            }
            String distinct = name;
            while (distinct.isEmpty() || !taken.add(distinct)) {
                distinct = (distinct + " column " + (names.size() + 1)).strip();
            }
            names.add(distinct);
        }
        return new Header(header.dialect(), names, header.cells(), header.dataOffset(), header.rowsAbove());
    }

    /** Whether the whole file is spaces and separators. */
    private boolean isEmpty() throws IOException {
        long start =
                lines.size() < head.lines().size() ? head.lines().getFirst().offset() : -1;
        if (lines.stream().anyMatch(line -> hasText(line.text()))) {
            return false;
        }
        boolean[] text = {false};
        head.file().forEachLine(0, Long.MAX_VALUE, (line, offset) -> text[0] |= offset > start && hasText(line));
        return !text[0];
    }

    private boolean hasText(Bytes line) {
        return lenient(line).chars().anyMatch(character -> character != ' ' && separators.indexOf(character) < 0);
    }

    private String explain(List<Header> likeliest) {
        String start = head.firstLine();
        if (start.startsWith("PK\3\4")) {
            return "is a workbook or a zip archive. Save the sheet as CSV.";
        }
        if (start.indexOf('\0') >= 0) {
            return "is not text, or is UTF-16 with no byte order mark. Name its encoding with --encoding.";
        }
        // Under the right separator the header is as wide as the rows, so it is found before any of them.
        Optional<Header> header = likeliest.stream()
                .min(Comparator.<Header, Boolean>comparing(row -> row.names().size() == 1)
                        .thenComparingLong(Header::dataOffset)
                        .thenComparingInt(row -> -row.names().size()));
        if (header.isEmpty()) {
            return "has no well-formed header in its first " + Units.formatSize(Head.BYTES) + "." + Cells.QUOTE_ADVICE;
        }
        List<String> names = header.get().names();
        if (names.stream().anyMatch(name -> name.indexOf('\uFFFD') >= 0)) {
            return notInEncoding();
        }
        return ColumnNames.missing(options.named(), names)
                .map(column -> ColumnNames.explainMissing(column, names))
                .orElse("has a row above its header that is as wide as the header. Remove it.");
    }

    private String notInEncoding() {
        return "has a header that is not valid " + head.file().charset() + ". Name its encoding with --encoding.";
    }

    private TaskAbort refuse(String problem) {
        return TaskAbort.input(head.file().path() + " " + problem, null);
    }
}
