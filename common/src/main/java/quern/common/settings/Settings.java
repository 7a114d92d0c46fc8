package quern.common.settings;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** The values that differ from their defaults. Making one checks every key and value. */
public record Settings(Map<String, String> overrides) {
    public static final Settings DEFAULTS = new Settings(Map.of());

    public Settings {
        overrides = Map.copyOf(overrides);
        overrides.forEach(Settings::check);
    }

    /** Every setting there is. */
    public static List<Setting<?>> all() {
        return Stream.of(
                        StoreSettings.GROUP,
                        ChunkServerSettings.GROUP,
                        SchedulerSettings.GROUP,
                        WorkerSettings.GROUP,
                        EngineSettings.GROUP,
                        WebSettings.GROUP,
                        NetworkSettings.GROUP)
                .flatMap(group -> group.settings().stream())
                .toList();
    }

    public <T> T get(Setting<T> setting) {
        return setting.parser().apply(overrides.getOrDefault(setting.key(), setting.defaultValue()));
    }

    public Settings with(Setting<?> setting, String value) {
        Map<String, String> changed = new HashMap<>(overrides);
        changed.put(setting.key(), value);
        return new Settings(changed);
    }

    private static void check(String key, String value) {
        Setting<?> setting = all().stream()
                .filter(known -> known.key().equals(key))
                .findFirst()
                .orElseThrow(() -> new QuernException(
                        ErrorCode.USAGE,
                        "There is no setting '" + key + "'. The settings are: "
                                + all().stream().map(Setting::key).sorted().collect(Collectors.joining(", ")) + "."));
        try {
            var _ = setting.parser().apply(value);
        } catch (QuernException e) {
            throw new QuernException(ErrorCode.USAGE, "Setting " + key + ": " + e.getMessage(), e);
        }
    }
}
