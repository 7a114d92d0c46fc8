package quern.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import quern.api.Input;
import quern.api.Output;
import quern.api.Plan;
import quern.common.error.QuernException;
import quern.common.job.Counters;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

class MatchingLinesTest {
    private static final List<String> PIECES = List.of(
            "a",
            "b",
            "ab",
            "\u00e9",
            "a",
            "b",
            ".",
            "\\.",
            "\\d",
            "1",
            "[ab]",
            "[^a]",
            "[\\]a]",
            "[a[b]]",
            "(a|b)",
            "(ab)",
            "(?:b1)",
            "(?i)",
            "A",
            "|",
            "^",
            "$",
            "\\x61",
            "\\Qa.\\E",
            "a?",
            "b*",
            "a+",
            "a{0,2}",
            "b{2}",
            "(ab)?",
            "\u00e9?",
            "ab*?",
            "\\.?",
            "]",
            "\\p{Lu}");

    @Test
    void agreesWithTheJdkOnRandomExpressions() {
        Random random = new Random(4);
        List<String> lines = Stream.generate(
                        () -> join(random, List.of("a", "b", "A", "1", ".", "\u00e9", "]"), random.nextInt(7)))
                .limit(300)
                .toList();
        for (int round = 0; round < 600; round++) {
            String regex = join(random, PIECES, 1 + random.nextInt(4));
            assertThat(grep(regex)
                            .input("in", String.join("\n", lines) + "\n")
                            .run()
                            .lines())
                    .as(regex)
                    .isEqualTo(lines.stream()
                            .filter(Pattern.compile(regex).asPredicate())
                            .toList());
        }
    }

    @Test
    void findsMatchesInEveryBufferAndCountsEveryLine() {
        List<String> lines =
                IntStream.range(0, 200_000).mapToObj(i -> "line " + i).toList();
        JobOutput output = grep("e \\d*777$")
                .input("in", String.join("\r\n", lines))
                .splitBytes(700_000)
                .run();
        assertThat(output.lines())
                .isEqualTo(lines.stream().filter(line -> line.endsWith("777")).toList());
        assertThat(output.counter(Counters.INPUT_RECORDS)).isEqualTo(lines.size());
    }

    @Test
    void searchesLinesThatAreNotValidText() {
        byte[] latin = "caf\u00e9 noir\nth\u00e9\n\u00ff\u00c3 noir\u00e2\n".getBytes(ISO_8859_1);
        assertThat(new String(grep("[n]oi?r").input("in", latin).run().bytes(), ISO_8859_1))
                .isEqualTo("caf\u00e9 noir\n\u00ff\u00c3 noir\u00e2\n");
        assertThat(new String(grep("^c.*r$").input("in", latin).run().bytes(), ISO_8859_1))
                .isEqualTo("caf\u00e9 noir\n");
        assertThat(grep("h\u00e9").input("in", latin).encoding(ISO_8859_1).run().bytes())
                .isEqualTo("th\u00e9\n".getBytes(ISO_8859_1));
    }

    @Test
    void refusesABadExpressionWhenPlanning() {
        assertThatThrownBy(grep("(a").input("in", "")::run)
                .isInstanceOf(QuernException.class)
                .hasMessageContaining("'(a' is not valid");
    }

    private static JobTester grep(String regex) {
        return JobTester.of(() ->
                args -> Plan.read(Input.linesMatching(regex, args.inputs())).write(Output.text(args.output())));
    }

    private static String join(Random random, List<String> pieces, int count) {
        return random.ints(count, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
    }
}
