package quern.master.journal;

/** One kind of journaled record, stored as JSON under a string key. The prefix is part of the stored format. */
public record Table<V>(char prefix, Class<V> type) {}
