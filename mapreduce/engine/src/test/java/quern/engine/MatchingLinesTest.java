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
import quern.common.settings.EngineSettings;
import quern.common.settings.Settings;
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
            "[0-9]+",
            "[a-b]{2,}",
            "[.A]{1,2}",
            "\u00e9{2}",
            "\u00e9+",
            "a{2}?",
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
        for (int round = 0; round < 900; round++) {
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
    void passingOverLinesLosesNoMatchAndNoCount() {
        Random random = new Random(6);
        List<String> words =
                List.of("Disk", "DISC", "\u212Aelp", "caf\u00c9", "caf\u00e9", "{x`", "[X@", "y".repeat(70) + "z");
        List<String> regexes = List.of(
                "Disk",
                "(?i)dis[kc]",
                "(?i)caf\u00e9|\\[x@",
                "DISC|elp|z$",
                "y".repeat(70) + "z",
                "^caf",
                "Disk|\\d",
                "x");
        for (int round = 0; round < 48; round++) {
            String regex = regexes.get(round % regexes.size());
            List<String> endings = List.of("\n", "\r\n", "\r").subList(round % 3, 3);
            int rarity = 2 << random.nextInt(12);
            StringBuilder file = new StringBuilder();
            for (int size = random.nextInt(600_000); file.length() < size; ) {
                file.append("-".repeat(random.nextInt(random.nextInt(3000) == 0 ? 400_000 : 60)))
                        .append(random.nextInt(rarity) == 0 ? join(random, words, 1) : "")
                        .append(join(random, endings, random.nextInt(3)));
            }
            List<String> lines = file.toString().lines().toList();

            JobOutput output = grep(regex)
                    .input("in", file.toString())
                    .splitBytes(40_000 + random.nextInt(600_000))
                    .run();

            assertThat(output.lines())
                    .as("round %d", round)
                    .isEqualTo(lines.stream()
                            .filter(Pattern.compile(regex).asPredicate())
                            .toList());
            assertThat(output.counter(Counters.INPUT_RECORDS))
                    .as("round %d", round)
                    .isEqualTo(lines.size());
        }
    }

    @Test
    void aLineOverTheLimitFailsTheJobThoughItDoesNotMatch() {
        assertThatThrownBy(grep("x")
                        .settings(Settings.DEFAULTS.with(EngineSettings.MAX_LINE, "10"))
                        .input("in", "a\nb\n0123456789a\nc\nx\n")::run)
                .hasMessageContainingAll("max-line", "at byte 4");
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
