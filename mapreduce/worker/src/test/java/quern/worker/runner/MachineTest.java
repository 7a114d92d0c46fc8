package quern.worker.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import quern.common.settings.Settings;

class MachineTest {
    private static final long GIB = 1L << 30;
    private static final Settings DEFAULTS = new Settings(Map.of());

    @Test
    void eachCoreGetsASlotUnlessMemoryIsShort() {
        assertThat(new Machine(64, 256 * GIB).slots(DEFAULTS)).isEqualTo(64);
        assertThat(new Machine(64, GIB).slots(DEFAULTS)).isEqualTo(5);
        assertThat(new Machine(64, GIB / 4).slots(DEFAULTS)).isEqualTo(1);
        assertThat(new Machine(2, GIB).slots(new Settings(Map.of("slots", "9"))))
                .isEqualTo(9);
    }

    @Test
    void theDefaultIsTheMostThatTheRunnersMemoryAllows() {
        Settings tight = new Settings(Map.of("runner-memory", "700MiB"));
        int slots = new Machine(64, 256 * GIB).slots(tight);

        assertThat(new RunnerJvm(tight, slots).heapBytes()).isPositive();
        assertThatThrownBy(() -> new RunnerJvm(tight, slots + 1)).hasMessageContaining("too little");
    }
}
