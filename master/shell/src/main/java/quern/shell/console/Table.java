package quern.shell.console;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/** Rows of text in columns that line up. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();
    private final BitSet numeric = new BitSet();

    /** Aligns these columns, counted from 0, on the right. */
    public Table alignRight(int... columns) {
        Arrays.stream(columns).forEach(numeric::set);
        return this;
    }

    public Table row(Object... cells) {
        rows.add(Arrays.stream(cells)
                .map(cell -> Printable.name(cell.toString()))
                .toList());
        return this;
    }

    public List<String> lines() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        return rows.stream().map(row -> line(row, widths)).toList();
    }

    public void printTo(Console console) {
        lines().forEach(console::print);
    }

    private String line(List<String> row, int[] widths) {
        StringJoiner line = new StringJoiner("  ");
        for (int column = 0; column < row.size(); column++) {
            String cell = row.get(column);
            String padding = " ".repeat(widths[column] - cell.length());
            line.add(numeric.get(column) ? padding + cell : column == row.size() - 1 ? cell : cell + padding);
        }
        return line.toString();
    }
}
