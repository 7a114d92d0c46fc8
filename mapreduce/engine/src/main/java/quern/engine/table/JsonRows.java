package quern.engine.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.api.BadInputException;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.InputPart;
import quern.api.Row;
import quern.api.TableFormat;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads the rows of JSON Lines. Strings are decoded; every other value keeps the spelling that it has in the file. */
final class JsonRows {
    private static final int MAX_REMEMBERED_KEYS = Cells.MAX_COLUMNS;

    private final Map<String, Value> byLooseName = new HashMap<>();
    private final Map<String, Meaning> meanings = new HashMap<>();
    private final JsonObjects objects = new JsonObjects();
    private final JsonObjects.Members collect = this::collect;
    private final Row row = new Row();
    private final Value[] values;
    private Bytes line = Bytes.EMPTY;

    /** One column's value in the row at hand. */
    private static final class Value {
        final BytesBuilder text = new BytesBuilder();
        final Row.Json json = new Row.Json(text.view());

        final String name;

        /** The keys in the row at hand that differ from the name only loosely. */
        final List<String> standIns = new ArrayList<>();

        @Nullable
        JsonToken kind;

        boolean hasExactKey;

        Value(String name) {
            this.name = name;
        }

        @Nullable
        Object get() {
            Bytes view = text.view();
            return kind == null || kind == JsonToken.VALUE_NULL ? null : kind == JsonToken.VALUE_STRING ? view : json;
        }
    }

    /** The value that a key gives, if any. */
    private record Meaning(@Nullable Value value, boolean exact) {}

    /** The {@code named} columns come first, and may be spelled loosely. {@code keys} are those that the survey found. */
    JsonRows(List<String> columns, List<String> named, List<String> keys) {
        this.values = columns.stream().map(Value::new).toArray(Value[]::new);
        for (int i = 0; i < named.size(); i++) {
            byLooseName.putIfAbsent(TableFormat.loosely(named.get(i)), values[i]);
        }
        int[] matches = TableFormat.match(columns, keys);
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] >= named.size()) {
                meanings.put(keys.get(i), new Meaning(values[matches[i]], true));
            }
        }
        for (Value value : values) {
            meanings.put(value.name, new Meaning(value, true));
        }
    }

    void read(InputPart<Row> part) throws IOException {
        part.forEachLine((next, offset) -> {
            line = next;
            for (Value value : values) {
                value.kind = null;
                value.hasExactKey = false;
                value.standIns.clear();
            }
            try {
                if (!objects.parse(next, collect)) {
                    return;
                }
                fillRow();
            } catch (BadInputException e) {
                part.reject(next, offset, String.valueOf(e.getMessage()));
                return;
            }
            part.emit(row, offset);
        });
    }

    private void fillRow() {
        row.clear();
        for (Value value : values) {
            if (!value.hasExactKey && value.standIns.size() > 1) {
                throw new BadInputException("The object " + ColumnNames.explainMissing(value.name, value.standIns));
            }
            row.add(value.name, value.get());
        }
    }

    private Meaning meaningOf(String key) {
        Meaning meaning = meanings.get(key);
        if (meaning == null) {
            meaning = new Meaning(byLooseName.get(TableFormat.loosely(key)), false);
            if (meanings.size() < MAX_REMEMBERED_KEYS) {
                meanings.put(key, meaning);
            }
        }
        return meaning;
    }

    private void collect(String key, JsonParser parser) {
        Meaning meaning = meaningOf(key);
        Value value = meaning.value;
        if (value == null || (value.hasExactKey && !meaning.exact)) {
            return;
        }
        if (value.hasExactKey) {
            throw new BadInputException("The object has the key " + ColumnNames.show(key) + " twice.");
        }
        value.hasExactKey = meaning.exact;
        if (!meaning.exact) {
            value.standIns.add(key);
        }
        JsonToken kind = parser.currentToken();
        value.kind = kind;
        if (kind.isStructStart()) {
            int from = (int) parser.currentTokenLocation().getByteOffset();
            int to = (int) parser.skipChildren().currentLocation().getByteOffset();
            value.text.clear().append(line.slice(from, to));
            return;
        }
        try {
            value.text.clear().append(parser.getString());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
    }
}
