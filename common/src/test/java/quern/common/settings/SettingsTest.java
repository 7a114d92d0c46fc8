package quern.common.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SettingsTest {
    @Test
    void readsSizesAndDurationsAsPeopleWriteThem() {
        assertThat(Stream.of("1536", "1.5k", "1.5 KiB", "1.5KB", "1536B").map(Units::parseSize))
                .containsOnly(1536L);
        assertThat(Stream.of("120000ms", "120s", "2 M").map(Units::parseDuration))
                .containsOnly(Duration.ofMinutes(2));
        assertThat(Units.formatSize(1536L << 20)).isEqualTo("1.5 GiB");
    }

    @Test
    void refusesUnknownKeysAndValuesOutOfRange() {
        assertThatThrownBy(() -> new Settings(Map.of("replica", "2"))).hasMessageContainingAll("'replica'", "replicas");
        assertThatThrownBy(() -> new Settings(Map.of("replicas", "0")))
                .hasMessageContainingAll("replicas", "from 1 to");
        assertThatThrownBy(() -> new Settings(Map.of("chunk-size", "big")))
                .hasMessageContainingAll("chunk-size", "'big'");
    }

    @Test
    void everyDefaultIsValid() {
        for (Setting<?> setting : Settings.all()) {
            assertThat(Settings.DEFAULTS.with(setting, setting.defaultValue()).get(setting))
                    .isEqualTo(Settings.DEFAULTS.get(setting));
        }
    }
}
