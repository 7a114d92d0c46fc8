package quern.engine.output;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Objects;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.OutputFormat;
import quern.api.Row;
import quern.api.Total;

/** Writes each record as a line, its fields separated by tabs. A line may be longer than memory. */
public final class TextWriter implements OutputFormat.Writer<Object> {
    private static final int FLUSH_BYTES = 128 << 10;
    private static final ClassValue<Method[]> ACCESSORS = new ClassValue<>() {
        @Override
        protected Method[] computeValue(Class<?> type) {
            Method[] accessors = Arrays.stream(type.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .toArray(Method[]::new);
            Method.setAccessible(accessors, true);
            return accessors;
        }
    };

    private final OutputStream out;
    private final BytesBuilder text = new BytesBuilder();

    public TextWriter(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(Object record) throws IOException {
        append(record, ' ');
        text.appendByte('\n');
        flushIfFull();
    }

    @Override
    public void finish() throws IOException {
        out.write(text.view().array(), 0, text.length());
        text.clear();
    }

    private void append(Object value, char itemSeparator) throws IOException {
        if (value instanceof Bytes bytes) {
            text.append(bytes);
        } else {
            appendOther(value, itemSeparator);
        }
    }

    private void appendOther(Object value, char itemSeparator) throws IOException {
        switch (value) {
            case String string -> text.append(string);
            case Total<?> total -> {
                append(total.key(), ' ');
                text.appendByte('\t').appendDecimal(total.count());
            }
            case Row row -> {
                for (int i = 0; i < row.size(); i++) {
                    separate(i, '\t');
                    append(row.value(i), row.separator(i));
                }
            }
            case Long number -> text.appendDecimal(number);
            case Record record -> appendComponents(record);
            case Iterable<?> items -> {
                long index = 0;
                for (Object item : items) {
                    separate(index++, itemSeparator);
                    append(item, ' ');
                    flushIfFull();
                }
            }
            default -> text.append(value.toString());
        }
    }

    private void appendComponents(Record record) throws IOException {
        Method[] accessors = ACCESSORS.get(record.getClass());
        try {
            for (int i = 0; i < accessors.length; i++) {
                separate(i, '\t');
                append(Objects.requireNonNullElse(accessors[i].invoke(record), ""), ' ');
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read a " + record.getClass().getName(), e);
        }
    }

    private void separate(long index, char separator) {
        if (index > 0) {
            text.appendByte(separator);
        }
    }

    private void flushIfFull() throws IOException {
        if (text.length() >= FLUSH_BYTES) {
            finish();
        }
    }
}
