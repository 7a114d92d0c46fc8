package quern.engine.streaming.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import quern.engine.testing.JobTester;

class HadoopJobTest {
    private static JobTester mapper(String command, String input) {
        return JobTester.of(HadoopJob::new)
                .param(Property.MAPPER.key(), command)
                .input("/in", input);
    }

    @Test
    void aScriptThatCannotStartFailsEvenIfStatusesAreIgnored() {
        String counts = Property.EXIT_STATUS_COUNTS.key();

        assertThat(mapper("grep b", "a\n").param(counts, "false").run().lines()).isEmpty();
        assertThatThrownBy(mapper("mapper.py", "a\n").param(counts, "false")::run)
                .hasMessageContaining("was not shipped");
    }

    @Test
    void aggregatesValuesThatAreScatteredOverManySpills() {
        String scattered = IntStream.range(0, 3000)
                .mapToObj(i -> "UniqValueCount:u\t" + i % 1000 + "\nValueHistogram:h\t" + i % 1000 + "\n")
                .collect(Collectors.joining());
        String withTabs =
                "ValueHistogram:t\ta\t3\nValueHistogram:t\ta\t4\t2\n" + scattered + "ValueHistogram:t\ta\t5\n";

        assertThat(mapper("cat", withTabs)
                        .param(Property.REDUCER.key(), "aggregate")
                        .memoryBytes(16 << 10)
                        .run()
                        .lines())
                .containsExactly("u\t1000", "h\t1000\t3\t3\t3\t3.0\t0.0", "t\t2\t2\t8\t8\t5.0\t3.0");
    }
}
