package quern.engine.table;

import java.io.IOException;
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
    private final List<String> columns;
    private final Map<String, Integer> columnOfKey = new HashMap<>();
    private final JsonObjects objects = new JsonObjects();
    private final JsonObjects.Members collect = this::collect;
    private final Row row = new Row();
    private final Value[] values;
    private Bytes line = Bytes.EMPTY;

    /** One column's value in the row at hand. */
    private static final class Value {
        final BytesBuilder text = new BytesBuilder();
        final Row.Json json = new Row.Json(text.view());

        @Nullable
        JsonToken kind;

        @Nullable
        Object get() {
            Bytes view = text.view();
            return kind == null || kind == JsonToken.VALUE_NULL ? null : kind == JsonToken.VALUE_STRING ? view : json;
        }
    }

    /** {@code keys} are those that the survey found, in any file. */
    JsonRows(List<String> columns, List<String> keys) {
        this.columns = columns;
        this.values = columns.stream().map(_ -> new Value()).toArray(Value[]::new);
        int[] matches = TableFormat.match(columns, keys);
        for (int i = 0; i < matches.length; i++) {
            if (matches[i] >= 0) {
                columnOfKey.put(keys.get(i), matches[i]);
            }
        }
    }

    void read(InputPart<Row> part) throws IOException {
        part.forEachLine((next, offset) -> {
            line = next;
            for (Value value : values) {
                value.kind = null;
            }
            try {
                if (!objects.parse(next, collect)) {
                    return;
                }
            } catch (BadInputException e) {
                part.reject(next, offset, String.valueOf(e.getMessage()));
                return;
            }
            row.clear();
            for (int i = 0; i < values.length; i++) {
                row.add(columns.get(i), values[i].get());
            }
            part.emit(row, offset);
        });
    }

    private void collect(String key, JsonParser parser) {
        Integer column = columnOfKey.get(key);
        if (column == null) {
            return;
        }
        Value value = values[column];
        if (value.kind != null) {
            throw new BadInputException("The object has the key " + ColumnNames.show(key) + " twice.");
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
