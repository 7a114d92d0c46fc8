package quern.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Rows from files of CSV, TSV or JSON Lines, in any mix. Each file of CSV or TSV has a header of its own.
 *
 * <pre>{@code
 * Table.of(args.inputs(), "city").rows().mapToLong(Codec.BYTES, (row, out) -> out.emit(row.text(0), 1))
 * }</pre>
 *
 * <p>Every {@link Row} has the same {@link #columns}, and is borrowed. A value is {@link Bytes} of valid UTF-8, a
 * {@link Row.Json}, or null where it is missing.
 */
public final class Table {
    private final List<String> paths;
    private final TableFormat.Options options;
    private final Broadcast<TableFormat.Finding> survey;

    private Table(List<String> paths, TableFormat.Options options) {
        this.paths = List.copyOf(paths);
        this.options = options;
        this.survey = Plan.read(new Input<>(paths, new TableFormat.Survey(options)))
                .broadcast(Codec.record(TableFormat.Finding.class));
    }

    /**
     * Reads the named columns, and fails the job if one is not there. A name that is not found as it is written matches
     * in any letter case.
     */
    public static Table of(List<String> paths, String... columns) {
        List<String> names = Arrays.stream(columns).map(String::strip).toList();
        if (names.isEmpty() || names.contains("") || Set.copyOf(names).size() < names.size()) {
            throw new IllegalArgumentException("Name one or more different columns of the table, not " + names + ".");
        }
        return new Table(paths, new TableFormat.Options(names, false, TableFormat.Options.DETECT, true));
    }

    public static Table of(String path, String... columns) {
        return of(List.of(path), columns);
    }

    /** Follows the named columns with all the others that any file has. This reads JSON Lines twice. */
    public Table withOtherColumns() {
        return new Table(paths, new TableFormat.Options(options.named(), true, options.separator(), options.quotes()));
    }

    /** Fixes the separator, which is otherwise found from each file's header. */
    public Table separatedBy(char separator) {
        if (!TableFormat.Options.canSeparate(separator)) {
            throw new IllegalArgumentException("A separator must be an ASCII character, but no quote or line break.");
        }
        return new Table(
                paths, new TableFormat.Options(options.named(), options.others(), separator, options.quotes()));
    }

    /** Reads quotes as plain text, for files that were written without quoting. */
    public Table withoutQuoting() {
        return new Table(paths, new TableFormat.Options(options.named(), options.others(), options.separator(), false));
    }

    public Records<Row> rows() {
        return Plan.read(new Input<>(paths, new TableFormat.Rows(this))).using(survey);
    }

    /** What the stage before {@link #rows} learns of the files. */
    public Broadcast<TableFormat.Finding> survey() {
        return survey;
    }

    /** The names in each row, for a task that reads the rows or is {@link Records#using using} the {@link #survey}. */
    public List<String> columns(TaskContext context) {
        List<String> columns = new ArrayList<>(options.named());
        if (options.others()) {
            for (List<String> names : TableFormat.Finding.namings(context.read(survey))) {
                int[] matches = TableFormat.match(columns, names);
                IntStream.range(0, names.size()).filter(i -> matches[i] < 0).forEach(i -> columns.add(names.get(i)));
            }
        }
        return columns;
    }

    TableFormat.Options options() {
        return options;
    }
}
