package quern.api;

import java.util.ArrayList;
import java.util.List;

/** Named values to write as one record. Clear it and fill it again for the next. */
public final class Row {
    private final List<String> names = new ArrayList<>();
    private final List<Object> values = new ArrayList<>();
    private final StringBuilder separators = new StringBuilder();

    public Row clear() {
        names.clear();
        values.clear();
        separators.setLength(0);
        return this;
    }

    public Row add(String name, Object value) {
        return add(name, value, ' ');
    }

    /**
     * Adds a list, which is read only as the row is written. So a reducer can write a row from its values without
     * holding them in memory.
     *
     * @param separator what goes between the items in text
     */
    public Row addAll(String name, Iterable<?> items, char separator) {
        return add(name, items, separator);
    }

    private Row add(String name, Object value, char separator) {
        names.add(name);
        values.add(value);
        separators.append(separator);
        return this;
    }

    public int size() {
        return names.size();
    }

    public String name(int index) {
        return names.get(index);
    }

    public Object value(int index) {
        return values.get(index);
    }

    public char separator(int index) {
        return separators.charAt(index);
    }
}
