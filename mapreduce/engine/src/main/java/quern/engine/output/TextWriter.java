package quern.engine.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.Row;
import quern.api.Total;

/** Writes each record as a line, its fields separated by tabs. */
final class TextWriter extends LineWriter {
    private final boolean escapes;

    /** With {@code escapes}, a tab or line break inside a field is written as a backslash and a letter. */
    TextWriter(OutputStream out, boolean escapes) {
        super(out);
        this.escapes = escapes;
    }

    @Override
    void appendLine(Object record) throws IOException {
        if (record instanceof Bytes line) {
            text.append(line);
        } else if (record instanceof Total<?> total) {
            append(total.key(), ' ', 1);
            text.appendByte('\t').appendDecimal(total.count());
        } else {
            append(record, ' ', 0);
        }
    }

    private void append(@Nullable Object value, char itemSeparator, int depth) throws IOException {
        if (value instanceof Bytes bytes) {
            appendPlain(bytes, depth);
        } else if (value != null && hasFields(value)) {
            Row fields = fieldsOf(value, depth);
            for (int i = 0; i < fields.size(); i++) {
                separate(i, '\t');
                append(fields.value(i), fields.separator(i), depth + 1);
            }
        } else if (value instanceof Iterable<?> items && !(value instanceof Path)) {
            long index = 0;
            for (Object item : items) {
                separate(index++, itemSeparator);
                append(item, ' ', depth + 1);
                flushIfFull();
            }
        } else {
            appendPlain(spell(value), depth);
        }
    }

    private void appendPlain(Bytes value, int depth) {
        if (!escapes || depth == 0 || (value.indexOfEither('\n', '\r', 0) < 0 && value.indexOf('\t') < 0)) {
            text.append(value);
            return;
        }
        for (int i = 0; i < value.length(); i++) {
            switch (value.byteAt(i)) {
                case '\t' -> text.append("\\t");
                case '\n' -> text.append("\\n");
                case '\r' -> text.append("\\r");
                default -> text.appendByte(value.byteAt(i));
            }
        }
    }
}
