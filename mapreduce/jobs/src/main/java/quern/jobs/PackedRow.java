package quern.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Row;

/**
 * A table's row as bytes, without its names. Each value ends in a byte that tells its kind, and that UTF-8 never has.
 */
final class PackedRow {
    private static final char END_OF_TEXT = 0xFF;
    private static final char END_OF_JSON = 0xFE;

    private final BytesBuilder packed = new BytesBuilder();
    private final List<Row.Json> views = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();

    /** A null is JSON of no bytes. The result lasts until the next call. */
    Bytes pack(Row row) {
        packed.clear();
        for (int i = 0; i < row.size(); i++) {
            packed.append(row.text(i)).appendByte(row.value(i) instanceof Bytes ? END_OF_TEXT : END_OF_JSON);
        }
        return packed.view();
    }

    /** The values last as long as the bytes do. */
    void unpack(Bytes row) {
        values.clear();
        for (int from = 0, to; from < row.length(); from = to + 1) {
            to = row.indexOfEither(END_OF_TEXT, END_OF_JSON, from);
            if (views.size() == values.size()) {
                views.add(new Row.Json(Bytes.movable(UTF_8)));
            }
            Row.Json json = views.get(values.size());
            Bytes text = json.text().moveTo(row.array(), row.offset() + from, to - from);
            values.add(row.byteAt(to) == (byte) END_OF_TEXT ? text : text.isEmpty() ? null : json);
        }
    }

    int size() {
        return values.size();
    }

    /** Null past the last value. */
    @Nullable
    Object get(int index) {
        return index < values.size() ? values.get(index) : null;
    }
}
