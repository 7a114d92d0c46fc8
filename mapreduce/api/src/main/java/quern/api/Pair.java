package quern.api;

/** Two values. As text it is written {@code key<TAB>value}. */
public record Pair<K, V>(K key, V value) {}
