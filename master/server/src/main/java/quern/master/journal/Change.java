package quern.master.journal;

import org.jspecify.annotations.Nullable;

/** A record to store, or with no value, to delete. The value is encoded later and elsewhere, so it must not change. */
public record Change(Table<?> table, String key, @Nullable Object value) {}
