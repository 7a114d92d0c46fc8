package quern.engine.output;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.api.BadInputException;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.OutputFormat;
import quern.api.Row;
import quern.api.Total;
import quern.engine.text.Utf8;

/** What the standard formats share: a buffer that empties in mid-line, so that a line may be longer than memory. */
abstract class LineWriter implements OutputFormat.Writer<Object> {
    private static final int FLUSH_BYTES = 128 << 10;

    private record Component(String name, Method accessor) {}

    private static final ClassValue<Component[]> COMPONENTS = new ClassValue<>() {
        @Override
        protected Component[] computeValue(Class<?> type) {
            return Arrays.stream(type.getRecordComponents())
                    .map(LineWriter::open)
                    .toArray(Component[]::new);
        }
    };

    final BytesBuilder text = new BytesBuilder();

    private final OutputStream out;
    private final Utf8 utf8 = new Utf8();
    private final BytesBuilder spelling = new BytesBuilder();
    private final StringBuilder decimal = new StringBuilder();
    private final Row reused = new Row();
    private final Map<Integer, Row> nested = new HashMap<>();
    private final BytesBuilder digits = new BytesBuilder();
    private final Row.Json count = new Row.Json(digits.view());

    LineWriter(OutputStream out) {
        this.out = out;
    }

    /** Appends a record's line, without its ending. */
    abstract void appendLine(Object record) throws IOException;

    @Override
    public final void write(Object record) throws IOException {
        appendLine(record);
        text.appendByte('\n');
        flushIfFull();
    }

    @Override
    public final void finish() throws IOException {
        out.write(text.view().array(), 0, text.length());
        text.clear();
    }

    final void flushIfFull() throws IOException {
        if (text.length() >= FLUSH_BYTES) {
            finish();
        }
    }

    final void separate(long index, char separator) {
        if (index > 0) {
            text.appendByte(separator);
        }
    }

    static boolean hasFields(@Nullable Object value) {
        return value instanceof Row
                || value instanceof Total
                || (value instanceof Record && !(value instanceof Row.Json));
    }

    /** A value's fields, or else the value as the one field. They last until the next call for the same depth. */
    final Row fieldsOf(Object value, int depth) {
        if (value instanceof Row row) {
            return row;
        }
        Row fields = (depth == 0 ? reused : nested.computeIfAbsent(depth, _ -> new Row())).clear();
        if (value instanceof Total<?> total) {
            if (hasFields(total.key())) {
                // The key may hold a total of its own, which would overwrite the digits.
                return fields.add("key", total.key()).add("count", total.count());
            }
            var _ = digits.clear().appendDecimal(total.count()).view();
            return fields.add("key", total.key()).add("count", count);
        }
        if (!hasFields(value)) {
            return fields.add("value", value);
        }
        try {
            for (Component component : COMPONENTS.get(value.getClass())) {
                fields.add(component.name, component.accessor.invoke(value));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read a " + value.getClass().getName(), e);
        }
        return fields;
    }

    /** The bytes of a plain value, until the next call. */
    final Bytes spell(@Nullable Object value) {
        return switch (value) {
            case null -> Bytes.EMPTY;
            case Bytes bytes -> bytes;
            case Row.Json json -> json.text();
            case Long number -> spelling.clear().appendDecimal(number).view();
            case Double number -> {
                decimal.setLength(0);
                yield spelling.clear()
                        .append(decimal.append(number.doubleValue()))
                        .view();
            }
            default -> spelling.clear().append(value.toString()).view();
        };
    }

    /** Like {@link #spell}, for a format that holds nothing but UTF-8. */
    final Bytes spellInUtf8(@Nullable Object value) {
        Bytes bytes = spell(value);
        try {
            return utf8.of(bytes);
        } catch (BadInputException e) {
            throw new BadInputException("'" + bytes.preview() + "' is not valid " + bytes.charset()
                    + ", so it cannot be written as CSV or JSON. Name the input's encoding with --encoding,"
                    + " or keep the bytes as they are with --output-format text.");
        }
    }

    private static Component open(RecordComponent component) {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        return new Component(component.getName(), accessor);
    }
}
