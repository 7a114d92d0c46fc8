package quern.engine.streaming;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.job.Counters;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

@Timeout(120)
class StreamJobTest {
    private static final String SUM =
            "awk -F '\\t' 'NR > 1 && $1 != k { print k \"\\t\" n; n = 0 } { k = $1; n += $2 } END { if (NR) print k \"\\t\" n }'";

    /** Far more than the pipes and the blocks between them hold. */
    private static final String LARGE =
            IntStream.range(0, 200_000).mapToObj(i -> "line number " + i + "\n").collect(Collectors.joining());

    private static JobTester mapper(String command) {
        return JobTester.of(StreamJob::new).param(StreamJob.MAPPER, command);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void countsWordsWhileSpilling(boolean combining) {
        List<String> words =
                new Random(1).ints(30_000, 0, 500).mapToObj(i -> "w" + i).toList();
        JobTester job = mapper("sed 's/$/\\t1/'")
                .param(StreamJob.REDUCER, SUM)
                .input("/in", String.join("\n", words))
                .reducers(3)
                .splitBytes(60_000)
                .memoryBytes(256 << 10);

        JobOutput output = (combining ? job.param(StreamJob.COMBINER, SUM) : job).run();

        Map<String, Long> counts = words.stream().collect(Collectors.groupingBy(word -> word, Collectors.counting()));
        assertThat(output.lines())
                .containsExactlyInAnyOrderElementsOf(counts.entrySet().stream()
                        .map(count -> count.getKey() + "\t" + count.getValue())
                        .toList());
        assertThat(output.counter(Counters.SHUFFLE_RECORDS) < words.size()).isEqualTo(combining);
    }

    @Test
    void linesAreWrittenAsPrinted() {
        JobOutput output = mapper("printf 'b\\t2\\nb\\na\\t\\n\\n\\xff\\0\\r\\nb\\t1'")
                .param(StreamJob.REDUCER, "cat")
                .input("/in", "x")
                .run();

        assertThat(new String(output.bytes(), ISO_8859_1)).isEqualTo("\na\t\nb\t2\nb\nb\t1\nÿ\0\r\n");
    }

    @Test
    void fewerPartitionFieldsGiveASecondarySort() {
        List<String> lines = new Random(2)
                .ints(300, 0, 1000)
                .mapToObj(i -> "k" + i % 10 + "\t" + (1000 + i) + "\tv")
                .toList();

        JobOutput output = mapper("cat")
                .param(StreamJob.REDUCER, "cat")
                .param(StreamJob.KEY_FIELDS, "2")
                .param(StreamJob.PARTITION_FIELDS, "1")
                .input("/in", String.join("\n", lines))
                .reducers(3)
                .run();

        List<List<String>> parts = output.parts().values().stream()
                .map(part -> new String(part, UTF_8).lines().toList())
                .toList();
        assertThat(output.lines()).containsExactlyInAnyOrderElementsOf(lines);
        assertThat(parts).allSatisfy(part -> assertThat(part).isSorted().hasSizeLessThan(lines.size()));
        assertThat(parts.stream()
                        .flatMap(part ->
                                part.stream().map(line -> line.substring(0, 2)).distinct()))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cat", "tac | tac", "cat | cat"})
    void noOrderOfReadingAndPrintingBlocks(String command) {
        assertThat(mapper(command).input("/in", LARGE).run().text()).isEqualTo(LARGE);
    }

    @Test
    void aScriptMayPrintMuchBeforeItReads() {
        JobOutput output = mapper("seq 300000; seq -f reporter:counter:a,b,%g 10000 >&2; wc -l")
                .input("/in", LARGE)
                .run();

        assertThat(output.lines()).hasSize(300_001).last().isEqualTo("200000");
        assertThat(output.counter("a.b")).isEqualTo(10_000L * 10_001 / 2);
    }

    @Test
    void linesMayBeLongerThanTheBlocks() {
        String text = "a".repeat((128 << 10) - 1) + "\n" + "b".repeat(128 << 10) + "\n" + "c".repeat(1_000_000) + "\n";

        assertThat(mapper("cat")
                        .param(StreamJob.REDUCER, "cat")
                        .input("/in", text)
                        .run()
                        .text())
                .isEqualTo(text);
    }

    @Test
    void aScriptThatExitsEarlyWithZeroHasSucceeded() {
        assertThat(mapper("head -n 1").input("/in", LARGE).run().lines()).containsExactly("line number 0");
        assertThat(mapper("cat")
                        .param(StreamJob.REDUCER, "head -n 1")
                        .input("/in", LARGE)
                        .run()
                        .lines())
                .containsExactly("line number 0");
    }

    @Test
    void scriptsRunOnEmptyInput() {
        assertThat(mapper("wc -l").input("/in", "").run().lines()).containsExactly("0");
        assertThat(mapper("cat")
                        .param(StreamJob.REDUCER, "wc -l")
                        .input("/in", "")
                        .run()
                        .lines())
                .containsExactly("0");
    }

    @Test
    void countersComeFromWellFormedReportsOfEveryStep() {
        String count =
                "printf 'reporter:counter:my group,seen,%s\\n' 5 -1 many >&2; echo ' reporter:counter:my group,seen,9' >&2; cat";

        JobOutput output = mapper(count)
                .param(StreamJob.COMBINER, count)
                .param(StreamJob.REDUCER, count)
                .input("/in", "x")
                .run();

        assertThat(output.counter("my group.seen")).isEqualTo(12);
    }

    @Test
    void aShippedScriptIsFoundByItsName() {
        assertThat(mapper("größe.sh 'it'\\''s ü'")
                        .file("größe.sh", "#!/bin/sh\necho \"$1 $QUERN_INPUT_FILE\"\n")
                        .input("/größe", "x")
                        .run()
                        .lines())
                .containsExactly("it's ü /größe");
    }

    @Test
    void whatAScriptLeavesRunningIsKilled() {
        long child = Long.parseLong(
                mapper("sleep 600 & echo $!").input("/in", "x").run().lines().getFirst());

        await().atMost(Duration.ofSeconds(60))
                .until(() -> ProcessHandle.of(child)
                        .flatMap(process -> process.info().command())
                        .isEmpty());
    }

    @Test
    void optionsThatNeedAReducerAreRefusedWithoutOne() {
        assertThatThrownBy(mapper("cat").param(StreamJob.COMBINER, "cat").input("/in", "x")::run)
                .hasMessageContaining("--combiner needs a --reducer");
        assertThatThrownBy(mapper("cat")
                        .param(StreamJob.REDUCER, "cat")
                        .param(StreamJob.PARTITION_FIELDS, "2")
                        .input("/in", "x")::run)
                .hasMessageContaining("Add --key-fields 2");
    }
}
