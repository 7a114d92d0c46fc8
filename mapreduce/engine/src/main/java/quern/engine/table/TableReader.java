package quern.engine.table;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quern.api.InputFormat;
import quern.api.InputPart;
import quern.api.Row;
import quern.api.TableFormat;
import quern.api.TableFormat.Finding;
import quern.engine.failure.TaskAbort;
import quern.engine.input.MapInput;
import quern.engine.input.TextFile;

/** Reads a {@link Table}'s rows, by what the {@link Surveyor} found. */
public final class TableReader implements InputFormat<Row> {
    /** Counts the titles and notes that were passed over. */
    private static final String ROWS_ABOVE_HEADER = "table.rows-above-header";

    /** A sample's ranges were not surveyed, so each is moved to within this of a place that was. */
    private static final int SAMPLE_REACH_BYTES = 4 << 20;

    private final TableFormat.Options options;
    private final MapInput input;
    private final List<Finding> survey;
    private final Map<String, List<Finding>> traces;
    private final List<String> columns;
    private @Nullable JsonRows json;

    private TableReader(TableFormat.Rows format, MapInput input) {
        this.options = format.options();
        this.input = input;
        this.survey = input.context().read(format.table().survey());
        this.traces = survey.stream()
                .distinct()
                .sorted(Comparator.comparingLong(Finding::end))
                .collect(Collectors.groupingBy(Finding::path));
        this.columns = format.table().columns(input.context());
        if (columns.size() > Cells.MAX_COLUMNS) {
            throw TaskAbort.input(Cells.tooMany(), null);
        }
    }

    /** The format itself, unless it is one that the API only describes. The result serves one task. */
    @SuppressWarnings("unchecked") // Each reader gives the records of the format that it stands for.
    public static <T> InputFormat<T> orItself(InputFormat<T> format, MapInput input) {
        return (InputFormat<T>)
                switch (format) {
                    case TableFormat.Survey survey -> new Surveyor(survey.options(), input);
                    case TableFormat.Rows rows -> new TableReader(rows, input);
                    default -> format;
                };
    }

    @Override
    public void read(InputPart<Row> part) throws IOException {
        TextFile file = TextFile.of(part, input);
        if (!file.splittable() && part.offset() > 0) {
            return;
        }
        Head head = Head.of(file);
        if (head.isJson()) {
            jsonRows(part.path()).read(part);
            return;
        }
        Optional<Header> header = HeaderSearch.find(head, options);
        if (header.isPresent()) {
            readDelimited(part, file, header.get());
        }
    }

    private JsonRows jsonRows(String path) {
        if (json == null) {
            List<String> keys = Finding.keys(survey);
            Optional<String> missing = ColumnNames.missing(options.named(), keys);
            if (missing.isPresent() && !keys.isEmpty()) {
                throw TaskAbort.input(path + " " + ColumnNames.explainMissing(missing.get(), keys), null);
            }
            json = new JsonRows(columns, options.named(), keys);
        }
        return json;
    }

    private void readDelimited(InputPart<Row> part, TextFile file, Header header) throws IOException {
        if (part.offset() == 0 && header.rowsAbove() > 0) {
            part.context().counter(ROWS_ABOVE_HEADER).add(header.rowsAbove());
        }
        DelimitedRows rows = new DelimitedRows(part, file, header, columns, options.others());
        if (!file.splittable()) {
            rows.read(0, file.end(), false, input.sampling());
            return;
        }
        long surveyed = 0;
        boolean inside = false;
        for (Finding trace : traces.getOrDefault(part.path(), List.of())) {
            if (trace.end() <= part.offset()) {
                surveyed = trace.end();
                inside = QuoteTrace.endsInside(trace.kind(), inside);
            }
        }
        long from = input.sampling() ? surveyed + (part.offset() - surveyed) % SAMPLE_REACH_BYTES : part.offset();
        inside = QuoteTrace.endsInside(QuoteTrace.of(file, header, surveyed, from), inside);
        rows.read(from, from + part.length(), inside, input.sampling());
    }
}
