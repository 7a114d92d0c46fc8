package quern.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.api.Bytes;
import quern.api.Counter;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Pair;
import quern.api.Plan;
import quern.api.Row;
import quern.api.Total;
import quern.engine.testing.JobTester;
import tools.jackson.databind.json.JsonMapper;

class OutputFormatsTest {
    private record Visit(String page, int millis, double share, boolean cached, String referrer, List<String> tags) {}

    private static final Visit VISIT = new Visit("/a,b", -3, 0.5, true, null, List.of("x", "y\"z"));

    @Test
    void aRecordsComponentsAreItsFields() {
        assertThat(write("text", VISIT)).isEqualTo("/a,b\t-3\t0.5\ttrue\t\tx y\"z\n");
        assertThat(write("csv", VISIT))
                .isEqualTo("page,millis,share,cached,referrer,tags\n\"/a,b\",-3,0.5,true,,\"x y\"\"z\"\n");
        assertThat(write("jsonl", VISIT)).isEqualTo("""
                {"page":"/a,b","millis":-3,"share":0.5,"cached":true,"referrer":null,"tags":["x","y\\"z"]}
                """);
    }

    @Test
    void jsonNestsWhatIsNested() {
        Object nested = new Total<>(new Pair<>(new Total<>("k", 1), Map.of("n", Double.NaN)), 2);

        assertThat(write("jsonl", new Total<>("a", 7), nested)).isEqualTo("""
                {"key":"a","count":7}
                {"key":{"key":{"key":"k","count":1},"value":{"n":"NaN"}},"count":2}
                """);
    }

    @Test
    void jsonKeepsEveryCharacter() {
        String text =
                IntStream.range(0, 0x300).mapToObj(Character::toString).collect(Collectors.joining()) + "😀\uFFFD";

        assertThat(new JsonMapper().readValue(write("jsonl", new Row().add(text, Bytes.of(text))), Object.class))
                .isEqualTo(Map.of(text, text));
    }

    @Test
    void jsonFindsAnOddCharacterAnywhereAndFollowsChangingNames() {
        Random random = new Random(1);
        List<Map.Entry<String, String>> fields = Stream.generate(() -> Map.entry(
                        "name" + random.nextInt(2),
                        "a".repeat(random.nextInt(18)) + (char) random.nextInt(0x90) + "b".repeat(random.nextInt(10))))
                .limit(5000)
                .toList();
        Object[] rows = fields.stream()
                .map(field -> new Row().add(field.getKey(), Bytes.of(field.getValue())))
                .toArray();
        JsonMapper mapper = new JsonMapper();

        assertThat(write("jsonl", rows).lines().map(line -> mapper.readValue(line, Object.class)))
                .isEqualTo(fields.stream()
                        .map(field -> Map.of(field.getKey(), field.getValue()))
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"e9", "c080", "eda080", "f4908080", "61e282"})
    void bytesThatAreNotTextFailUnlessWrittenAsText(String hex) {
        Bytes bytes = Bytes.of(HexFormat.of().parseHex(hex));

        assertThatThrownBy(() -> write("jsonl", bytes)).hasMessageContaining("is not valid UTF-8");
        assertThatThrownBy(() -> write("csv", bytes)).hasMessageContaining("is not valid UTF-8");
        assertThat(tester("text", bytes).run().bytes()).asHexString().isEqualToIgnoringCase(hex + "0a");
    }

    @Test
    void csvMarksWhatASpreadsheetWouldRun() {
        Object[] rows = Stream.of(
                        "=1+1",
                        "+A1",
                        "-1+A1",
                        "@x",
                        "\t=1",
                        " =1",
                        "a;=1",
                        "-1.5e3",
                        "+7",
                        "a=b",
                        "",
                        List.of("", "=1", "=2"))
                .map(value -> new Row().add("=name", value))
                .toArray();

        assertThat(write("csv", rows).lines())
                .containsExactly(
                        "'=name",
                        "'=1+1",
                        "'+A1",
                        "'-1+A1",
                        "'@x",
                        "\"'\t=1\"",
                        " '=1",
                        "\"a;=1\"",
                        "-1.5e3",
                        "+7",
                        "a=b",
                        "\"\"",
                        "\" '=1 =2\"");
    }

    @Test
    void csvRefusesARecordThatDoesNotFitItsHeader() {
        assertThatThrownBy(() -> write("csv", new Row().add("a", 1), new Row().add("b", 1)))
                .hasMessageContaining("fields [b] cannot be written under the CSV header [a]");
    }

    @Test
    void textEscapesNothingUnlessItCameFromATable() {
        assertThat(write("text", new Pair<>("a\tb", "c"))).isEqualTo("a\tb\tc\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "csv", "jsonl"})
    void aListIsWrittenWhileItIsRead(String format) {
        Job job = args -> Plan.read(Input.lines(args.inputs()))
                .<Row>flatMap((_, out) -> {
                    Counter written = out.context().counter("output.bytes");
                    Iterable<String> items = () -> Stream.generate(() -> "item")
                            .limit(1_000_000)
                            .takeWhile(_ -> written.value() == 0)
                            .iterator();
                    out.emit(new Row().addAll("items", items, ' '));
                })
                .write(Output.text(args.output()));

        assertThat(JobTester.of(() -> job)
                        .input("in", "x")
                        .outputFormat(format)
                        .run()
                        .bytes()
                        .length)
                .isBetween(1000, 500_000);
    }

    @Test
    void anUnknownFormatIsRefusedBeforeTheJobRuns() {
        assertThatThrownBy(() -> write("xml"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("text, csv, jsonl");
    }

    private static String write(String format, Object... records) {
        return tester(format, records).run().text();
    }

    private static JobTester tester(String format, Object... records) {
        Job job = args -> Plan.read(Input.lines(args.inputs()))
                .flatMap((_, out) -> Arrays.stream(records).forEach(out::emit))
                .write(Output.text(args.output()));
        return JobTester.of(() -> job).input("in", "x").outputFormat(format);
    }
}
