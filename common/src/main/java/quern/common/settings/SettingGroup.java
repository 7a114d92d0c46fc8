package quern.common.settings;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Declares the settings of one component, and remembers them so that unknown keys can be refused. */
final class SettingGroup {
    private final List<Setting<?>> settings = new ArrayList<>();

    List<Setting<?>> settings() {
        return settings;
    }

    Setting<Integer> count(String key, int defaultValue, int min, int max, String description) {
        return add(key, Integer.toString(defaultValue), description, text -> {
            if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < min || Integer.parseInt(text) > max) {
                throw invalid(text, "a whole number from " + min + " to " + max);
            }
            return Integer.parseInt(text);
        });
    }

    Setting<Long> size(String key, String defaultValue, String min, String max, String description) {
        return add(key, defaultValue, description, text -> {
            long bytes = Units.parseSize(text);
            if (bytes < Units.parseSize(min) || bytes > Units.parseSize(max)) {
                throw invalid(text, "a size from " + min + " to " + max);
            }
            return bytes;
        });
    }

    Setting<Duration> duration(String key, String defaultValue, String description) {
        return add(key, defaultValue, description, text -> {
            Duration duration = Units.parseDuration(text);
            if (duration.isZero()) {
                throw invalid(text, "a duration above zero");
            }
            return duration;
        });
    }

    /** The first choice is the default. */
    Setting<String> choice(String key, List<String> choices, String description) {
        return add(key, choices.getFirst(), description, text -> {
            if (!choices.contains(text)) {
                throw invalid(text, String.join(" or ", choices));
            }
            return text;
        });
    }

    private <T> Setting<T> add(String key, String defaultValue, String description, Function<String, T> parser) {
        Setting<T> setting = new Setting<>(key, defaultValue, description, parser);
        settings.add(setting);
        return setting;
    }

    private static QuernException invalid(String text, String expected) {
        return new QuernException(ErrorCode.INVALID, "'" + text + "' is not " + expected + ".");
    }
}
