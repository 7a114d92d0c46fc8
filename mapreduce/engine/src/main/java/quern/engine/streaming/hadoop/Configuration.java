package quern.engine.streaming.hadoop;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import quern.api.Bytes;
import quern.engine.streaming.Fields;

/** A job's Hadoop properties. Setting one sets it under its old and its new name, as in Hadoop. */
public final class Configuration {
    /** Before the name of each {@code -cmdenv} variable. */
    public static final String VARIABLE = "quern.variable.";

    /** Before the name of each directory to unpack. The value is the name of the shipped archive. */
    public static final String ARCHIVE = "quern.archive.";

    private final Map<String, String> values;

    public Configuration(Map<String, String> values) {
        this.values = new TreeMap<>(values);
    }

    public Map<String, String> values() {
        return Collections.unmodifiableMap(values);
    }

    public Configuration set(String key, String value) {
        Property.namesOf(key).forEach(name -> values.put(name, value));
        return this;
    }

    public Configuration set(Property property, Object value) {
        return set(property.key(), value.toString());
    }

    public String get(Property property) {
        return values.getOrDefault(property.key(), property.fallback());
    }

    /** A class's name without its package, if that is one of Hadoop's. */
    public String className(Property property) {
        return get(property).strip().replaceFirst("^org\\.apache\\.hadoop\\.([a-z]+\\.)*", "");
    }

    /** Anything but true or false means the default, as in Hadoop. */
    public boolean isTrue(Property property) {
        String value = get(property).strip().toLowerCase(Locale.ROOT);
        return (value.equals("true") || value.equals("false") ? value : property.fallback()).equals("true");
    }

    public long number(Property property, long least, long most) {
        String value = get(property).strip();
        try {
            long number = Long.parseLong(value);
            if (number >= least && number <= most) {
                return number;
            }
        } catch (NumberFormatException _) {
            // The message below serves here too.
        }
        throw new IllegalArgumentException(
                property.key() + " must be a whole number from " + least + " to " + most + ", not '" + value + "'.");
    }

    int count(Property property, int least) {
        return (int) number(property, least, Integer.MAX_VALUE);
    }

    Fields fields(Property separator) {
        if (get(separator).isEmpty()) {
            throw new IllegalArgumentException(separator.key() + " is empty, so it can separate nothing.");
        }
        return new Fields(get(separator));
    }

    Bytes bytes(Property property) {
        return Bytes.of(get(property));
    }

    /** The properties whose names start so, by the rest of their names. */
    Map<String, String> under(String prefix) {
        Map<String, String> found = new TreeMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    /** The refusal of a property's value. */
    public IllegalArgumentException unsupported(Property property, String supported) {
        return new IllegalArgumentException(property.key() + "=" + get(property) + " is not supported. " + supported);
    }
}
