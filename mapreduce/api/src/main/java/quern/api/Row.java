package quern.api;

import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Named values: a row of a {@link Table}, or one record to write. Clear it and fill it again for the next. */
public final class Row {
    /** A value that is not text but a number, a boolean, an array or an object, spelled in JSON. It is not checked. */
    public record Json(Bytes text) {
        @Override
        public String toString() {
            return text.toString();
        }
    }

    private String[] names = new String[4];
    private @Nullable Object[] values = new Object[names.length];
    private char[] separators = new char[names.length];
    private int size;

    public Row clear() {
        size = 0;
        return this;
    }

    public Row add(String name, @Nullable Object value) {
        return add(name, value, ' ');
    }

    /**
     * Adds a list, which is read only as the row is written. So a reducer can write a row from its values without
     * holding them in memory.
     *
     * @param separator what goes between the items in text and CSV
     */
    public Row addAll(String name, Iterable<?> items, char separator) {
        return add(name, items, separator);
    }

    private Row add(String name, @Nullable Object value, char separator) {
        if (size == names.length) {
            names = Arrays.copyOf(names, 2 * size);
            values = Arrays.copyOf(values, 2 * size);
            separators = Arrays.copyOf(separators, 2 * size);
        }
        names[size] = name;
        values[size] = value;
        separators[size++] = separator;
        return this;
    }

    public int size() {
        return size;
    }

    public String name(int index) {
        return names[Objects.checkIndex(index, size)];
    }

    public @Nullable Object value(int index) {
        return values[Objects.checkIndex(index, size)];
    }

    /** A value as text, which is empty for a null. A table's values are not copied. */
    public Bytes text(int index) {
        Object value = value(index);
        if (value instanceof Bytes text) {
            return text;
        }
        if (value instanceof Json json) {
            return json.text();
        }
        return value == null ? Bytes.EMPTY : Bytes.of(value.toString());
    }

    public char separator(int index) {
        return separators[Objects.checkIndex(index, size)];
    }

    /** For a message. It leaves a list unread. */
    @Override
    public String toString() {
        StringJoiner fields = new StringJoiner(", ");
        for (int i = 0; i < size; i++) {
            fields.add(names[i] + "=" + (values[i] instanceof Iterable ? "..." : text(i).preview()));
        }
        return fields.toString();
    }
}
