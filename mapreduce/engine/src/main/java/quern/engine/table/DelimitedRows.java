package quern.engine.table;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import quern.api.BadInputException;
import quern.api.Bytes;
import quern.api.InputPart;
import quern.api.Row;
import quern.api.TableFormat;
import quern.engine.input.TextFile;
import quern.engine.text.Utf8;

/** Reads the rows of CSV or TSV that start in one part of a file. */
final class DelimitedRows {
    /** A row that is open at the part's end is followed in steps of this size and up, since that may be remote. */
    private static final int FIRST_STEP_BYTES = 4 << 10;

    private final InputPart<Row> part;
    private final TextFile file;
    private final Header header;
    private final List<String> columns;
    private final int maxCells;
    private final int[] cellOfColumn;
    private final Bytes[] views;
    private final Cells cells;
    private final Utf8 utf8 = new Utf8();
    private final Row row = new Row();

    /** With {@code whole}, a value under no name is refused, as it would be lost. */
    DelimitedRows(InputPart<Row> part, TextFile file, Header header, List<String> columns, boolean whole) {
        this.part = part;
        this.file = file;
        this.header = header;
        this.columns = columns;
        this.maxCells = whole ? header.names().size() : header.cells();
        this.cells = new Cells(header.dialect());
        this.views = columns.stream().map(_ -> Bytes.movable(file.charset())).toArray(Bytes[]::new);
        this.cellOfColumn = new int[columns.size()];
        Arrays.fill(cellOfColumn, -1);
        int[] matches = TableFormat.match(columns, header.names());
        for (int cell = 0; cell < matches.length; cell++) {
            if (matches[cell] >= 0) {
                cellOfColumn[matches[cell]] = cell;
            }
        }
    }

    /** Reads the rows whose first lines start from {@code from} up to {@code to}. A sample may end in mid-row. */
    void read(long from, long to, boolean startsInside, boolean sampling) throws IOException {
        RowJoiner joiner = new RowJoiner(header.dialect(), file, startsInside, this::accept);
        file.forEachLine(from, to, (line, offset) -> {
            if (offset >= header.dataOffset()) {
                joiner.accept(line, offset);
            }
        });
        for (long at = to, step = FIRST_STEP_BYTES; joiner.hasOpenRow() && at < file.end(); at += step, step *= 2) {
            file.forEachLine(at, at + step, (line, offset) -> {
                if (joiner.hasOpenRow()) {
                    joiner.accept(line, offset);
                }
            });
        }
        if (!sampling) {
            joiner.finish(part);
        }
    }

    private void accept(Bytes text, long offset) {
        try {
            if (!fillRow(text)) {
                return;
            }
        } catch (BadInputException e) {
            part.reject(text, offset, String.valueOf(e.getMessage()));
            return;
        }
        part.emit(row, offset);
    }

    /** Returns false for a blank row. In a table of one column, a pair of quotes is a value. */
    private boolean fillRow(Bytes text) {
        cells.cut(text);
        int extent = cells.extent();
        if (extent == 0 && (header.cells() > 1 || header.dialect().firstQuote(text) < 0)) {
            return false;
        }
        if (cells.count() < header.names().size() || extent > maxCells) {
            throw new BadInputException("The row has " + cells.count() + (cells.count() == 1 ? " field" : " fields")
                    + ", separated by " + header.dialect().separatorName() + ", but the header names "
                    + header.names().size() + ".");
        }
        row.clear();
        for (int i = 0; i < views.length; i++) {
            row.add(columns.get(i), cellOfColumn[i] < 0 ? null : valueOf(i));
        }
        return true;
    }

    private Bytes valueOf(int column) {
        try {
            return utf8.of(cells.get(cellOfColumn[column], views[column]));
        } catch (BadInputException e) {
            throw new BadInputException("The value of " + ColumnNames.show(columns.get(column)) + " is not valid "
                    + file.charset() + ". Name the input's encoding with --encoding, such as windows-1252.");
        }
    }
}
