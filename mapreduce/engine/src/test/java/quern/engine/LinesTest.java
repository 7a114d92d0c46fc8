package quern.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Plan;
import quern.common.job.TaskFailure;
import quern.common.settings.EngineSettings;
import quern.common.settings.Settings;
import quern.engine.testing.JobFailedException;
import quern.engine.testing.JobTester;

class LinesTest {
    private static final Job COPY =
            args -> Plan.read(Input.lines(args.inputs())).write(Output.text(args.output()));

    @Test
    void everySplitSizeGivesTheSameLines() {
        Random random = new Random(3);
        for (int round = 0; round < 60; round++) {
            String text = random.ints(random.nextInt(14), 0, 5)
                    .mapToObj(i -> List.of("a", "bc", "\n", "\r", "\r\n").get(i))
                    .collect(Collectors.joining());
            String file = (round % 3 == 0 ? "\uFEFF" : "") + text;
            for (int split = 1; split <= file.length() + 3; split++) {
                assertThat(JobTester.of(() -> COPY)
                                .input("in", file)
                                .splitBytes(split)
                                .run()
                                .lines())
                        .as("round %d, split %d", round, split)
                        .isEqualTo(text.lines().toList());
            }
        }
    }

    @Test
    void linesMayBeLongerThanTheBufferAndEndAtItsEdge() {
        int buffer = 256 << 10;
        for (int length = buffer - 2; length <= buffer + 1; length++) {
            String text = "a".repeat(length) + "\r\nb\r" + "c".repeat(3 * buffer) + "\n\nd";
            for (int split : new int[] {100_000, buffer, 64 << 20}) {
                assertThat(JobTester.of(() -> COPY)
                                .input("in", text)
                                .splitBytes(split)
                                .run()
                                .lines())
                        .isEqualTo(text.lines().toList());
            }
        }
    }

    @Test
    void aLineOverTheLimitFailsTheJobAndNamesItsPlace() {
        JobTester tester = JobTester.of(() -> COPY)
                .settings(Settings.DEFAULTS.with(EngineSettings.MAX_LINE, "10"))
                .splitBytes(4);
        assertThat(tester.input("in", "ok\n0123456789\n").run().lines()).containsExactly("ok", "0123456789");
        assertThatThrownBy(tester.input("in", "ok\n0123456789a\n")::run)
                .hasMessageContainingAll("max-line", "In in at byte 3")
                .isInstanceOfSatisfying(
                        JobFailedException.class,
                        e -> assertThat(e.failure().blame()).isEqualTo(TaskFailure.Blame.INPUT));
    }

    @Test
    void bytesPassThroughButStringsMustBeValid() {
        byte[] latin = "ok\ncaf\u00e9\n".getBytes(ISO_8859_1);
        Job strings = args -> Plan.read(Input.strings(args.inputs())).write(Output.text(args.output()));
        assertThat(JobTester.of(() -> COPY).input("in", latin).run().bytes()).isEqualTo(latin);
        assertThat(JobTester.of(() -> strings)
                        .input("in", latin)
                        .encoding(ISO_8859_1)
                        .run()
                        .lines())
                .containsExactly("ok", "caf\u00e9");
        assertThatThrownBy(JobTester.of(() -> strings).input("in", latin)::run)
                .hasMessageContainingAll("--encoding", "In in at byte 3");
    }
}
