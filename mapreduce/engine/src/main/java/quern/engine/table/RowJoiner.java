package quern.engine.table;

import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.InputPart;
import quern.common.job.TaskFailure;
import quern.common.settings.Units;
import quern.engine.failure.TaskAbort;
import quern.engine.input.TextFile;

/** Puts lines together into rows, where a quoted value has line breaks. */
final class RowJoiner implements ObjLongConsumer<Bytes> {
    private final Dialect dialect;
    private final String path;
    private final int maxRowBytes;
    private final ObjLongConsumer<Bytes> rows;

    private @Nullable BytesBuilder openRow;
    private final BytesBuilder joined;
    private boolean inside;
    private long rowOffset;
    private long lineOffset;
    private long lineEnd;
    private int lineEnding;

    /** If the first line starts inside quotes, the rest of that row is passed over: it is an earlier part's. */
    RowJoiner(Dialect dialect, TextFile file, boolean startsInside, ObjLongConsumer<Bytes> rows) {
        this.dialect = dialect;
        this.path = file.path();
        this.maxRowBytes = file.maxLineBytes();
        this.joined = new BytesBuilder(file.charset());
        this.inside = startsInside;
        this.rows = rows;
    }

    @Override
    public void accept(Bytes line, long offset) {
        boolean continues = inside;
        inside = dialect.endsInsideQuotes(line, continues);
        lineOffset = offset;
        if (!continues && !inside) {
            rows.accept(line, offset);
        } else if (!continues) {
            openRow = joined.clear();
            rowOffset = offset;
            append(line, offset);
        } else if (openRow != null) {
            if (offset - lineEnd == 2) {
                joined.append("\r\n");
            } else {
                joined.appendByte(lineEnding);
            }
            append(line, offset);
            if (!inside) {
                openRow = null;
                rows.accept(joined.view(), rowOffset);
            }
        }
    }

    private void append(Bytes line, long offset) {
        if ((long) joined.length() + line.length() > maxRowBytes) {
            throw unclosed("A quote is still open after " + Units.formatSize(maxRowBytes) + ", the setting max-line.");
        }
        joined.append(line);
        lineEnd = offset + line.length();
        // A line is a view of the file's bytes, so the first byte of its ending comes right after it.
        int after = line.offset() + line.length();
        lineEnding = after < line.array().length && line.array()[after] == '\r' ? '\r' : '\n';
    }

    boolean hasOpenRow() {
        return openRow != null;
    }

    /** At the file's end. An open row of several lines may have swallowed good rows, so it can never be skipped. */
    void finish(InputPart<?> part) {
        if (openRow != null && lineOffset > rowOffset) {
            throw unclosed("A quote is never closed.");
        }
        if (openRow != null) {
            part.reject(joined.view(), rowOffset, "A quote is never closed.");
        }
    }

    private TaskAbort unclosed(String problem) {
        return TaskAbort.input(
                problem + Cells.QUOTE_ADVICE,
                new TaskFailure.BadRecord(path, rowOffset, joined.view().preview()));
    }
}
