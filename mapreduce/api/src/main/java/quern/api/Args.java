package quern.api;

import java.util.List;
import java.util.Map;

/** What a job was started with: {@code IN... OUT} and each {@code --param KEY=VALUE}. */
public record Args(List<String> inputs, String output, Map<String, String> params) {
    public Args {
        inputs = List.copyOf(inputs);
        params = Map.copyOf(params);
    }

    /** A parameter that must be given. */
    public String param(String name) {
        String value = params.get(name);
        if (value == null) {
            throw new IllegalArgumentException(
                    "The parameter '" + name + "' is missing. Add --param " + name + "=VALUE.");
        }
        return value;
    }

    public String param(String name, String fallback) {
        return params.getOrDefault(name, fallback);
    }

    /** A parameter that counts something, so is 1 or more. */
    public int count(String name, int fallback) {
        String value = params.get(name);
        if (value == null) {
            return fallback;
        }
        if (!value.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException(
                    "'" + name + "' must be a whole number from 1 to 999999999, not '" + value + "'.");
        }
        return Integer.parseInt(value);
    }
}
