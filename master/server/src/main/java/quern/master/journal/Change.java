package quern.master.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import quern.common.json.Json;

/** A record to store, or with no value, to delete. The value is encoded later and elsewhere, so it must not change. */
public record Change(Table<?> table, String key, @Nullable Object value) {
    byte[] storedKey() {
        return (table.prefix() + key).getBytes(UTF_8);
    }

    byte @Nullable [] storedValue() {
        return value == null ? null : Json.MAPPER.writeValueAsBytes(value);
    }
}
