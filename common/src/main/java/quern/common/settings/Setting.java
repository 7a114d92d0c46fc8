package quern.common.settings;

import java.util.function.Function;

/** One key that users may set. The parser throws for a value that is malformed or out of range. */
public record Setting<T>(String key, String defaultValue, String description, Function<String, T> parser) {}
