package quern.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.api.Codec;
import quern.api.Job;
import quern.api.Output;
import quern.api.Table;
import quern.common.settings.Settings;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

class TableTest {
    private static final List<List<String>> CLEAN = List.of(List.of("1", "São Paulo"), List.of("2", "Ely, UK"));

    @Test
    void everySplitSizeGivesTheRowsThatWereWritten() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            String separator = pick(random, ",", ";", "\t", "|", ", ");
            List<List<String>> rows = new ArrayList<>();
            StringBuilder file =
                    new StringBuilder(pick(random, "", "\uFEFF", "A 5\" title\n\n") + "id" + separator + "city\n");
            for (int i = 0; i < 5; i++) {
                List<String> row = List.of(randomValue(random), randomValue(random) + i + randomValue(random));
                rows.add(row);
                file.append(spell(row.get(0), separator, random))
                        .append(separator)
                        .append(spell(row.get(1), separator, random));
                file.append(i == 4 && random.nextBoolean() ? "" : pick(random, "\n", "\r\n", "\r", "\n\n"));
            }
            // Every size for the first few files, and one each for many more.
            int[] sizes =
                    seed < 4 ? IntStream.rangeClosed(1, file.length()).toArray() : new int[] {5 + random.nextInt(40)};
            for (int splitBytes : sizes) {
                JobOutput output =
                        reading("t.csv", file.toString()).splitBytes(splitBytes).run();

                assertThat(rowsOf(output))
                        .as("seed %d, splits of %d", seed, splitBytes)
                        .isEqualTo(rows);
                assertThat(output.counter("input.records")).isEqualTo(5);
            }
        }
    }

    @Test
    void aValueMaySpanManyParts() {
        String value = "3,looks like a row\r\n".repeat(20_000);

        assertThat(rowsOf(reading("t.csv", "id,city\n1,\"" + value + "\"\n2,b\n")
                        .splitBytes(30_000)
                        .run()))
                .isEqualTo(List.of(List.of("1", value), List.of("2", "b")));
    }

    @Test
    void aSortSamplesATableWithoutMisreadingIt() {
        String file = "id,city\n"
                + IntStream.range(0, 3000)
                        .mapToObj(i -> (i * 7 % 3000) + ",\"a\nnot a number,b\"\n")
                        .collect(Collectors.joining());
        Job sort = args -> Table.of(args.inputs(), "id")
                .rows()
                .map(row -> Integer.valueOf(row.text(0).toString()))
                .sort(Codec.INT)
                .write(Output.text(args.output()));

        assertThat(JobTester.of(() -> sort)
                        .input("t.csv", file)
                        .splitBytes(9001)
                        .reducers(3)
                        .run()
                        .lines())
                .isEqualTo(IntStream.range(0, 3000).mapToObj(Integer::toString).toList());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id;city\r\n1;São Paulo\r\n2;Ely, UK\r\n;\r\n",
                "\uFEFFsep=;\nid;city\n1;São Paulo\n2;Ely, UK",
                "\n Cities, all\n\n CITY \t Id\nSão Paulo\t1\n   \nEly, UK\t2\n",
                "City\n,,\n# exported \"today\nn,id,city\n,1,São Paulo\n,2,\"Ely, UK\"\n",
                "Exported,2024,,\nx,id,city,\n0,1,São Paulo,\n0,2,\"Ely, UK\",\n",
                "\"id\", \"city\"\n1, São Paulo\n\"2\",  \"Ely, UK\"\n",
                "{\"id\":1,\"city\":\"São Paulo\"}\n{\"ID\":2,\"City\":\"Ely, UK\"}",
                "{\"Id\":1,\"City\":\"São Paulo\"}\n{\"ID\":2,\"CITY\":0,\"City\":0,\"city\":\"Ely, UK\",\"cITY\":0}",
                "id,city,CITY\n1,São Paulo,x\n2,\"Ely, UK\",y\n",
                "\uFEFF{\"id\":1,\"City\":\"S\\u00e3o Paulo\"}\r\n \n{\"x\":{\"id\":3},\"City\":\"Ely, UK\",\"id\":\"2\"}"
            })
    void aFileAsPeopleSaveItGivesTheCleanRows(String file) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(file.getBytes(UTF_8));
        }
        byte[] utf16 = file.replace("\uFEFF", "").getBytes(StandardCharsets.UTF_16);

        assertThat(rowsOf(reading("t", file).splitBytes(5).run())).isEqualTo(CLEAN);
        assertThat(rowsOf(reading("t", utf16).splitBytes(5).run())).isEqualTo(CLEAN);
        assertThat(rowsOf(reading("t.gz", compressed.toByteArray()).run())).isEqualTo(CLEAN);
    }

    @Test
    void eachFileHasItsOwnHeaderAndMayBeEmpty() {
        JobTester files = reading("a.csv", "id,city\n1,São Paulo\n")
                .input("b.csv", "")
                .input("c.csv", "id,city")
                .input("d.csv", ",,\n")
                .input("e.tsv", "city\tid\nEly, UK\t2\n");

        assertThat(rowsOf(files.run())).isEqualTo(CLEAN);
    }

    @Test
    void anotherEncodingMustBeNamedAndAMarkOverridesIt() {
        JobTester files =
                reading("a.csv", "id,city\n1,São Paulo\n".getBytes(ISO_8859_1)).input("b.csv", "\uFEFFid,city\n2,é\n");

        assertThatThrownBy(files::run)
                .hasMessageContainingAll("'city' is not valid UTF-8", "--encoding", "a.csv at byte 8");
        assertThat(rowsOf(files.encoding(ISO_8859_1).run())).containsExactly(CLEAN.getFirst(), List.of("2", "é"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            Report/id;town/1;a => t has no column 'city'. Its columns are 'id', 'town'.
            id;town/1,5;2,5/3,5;4,5 => Its columns are 'id', 'town'.
            a,b/id,city/1,2 => t has no column 'id'. Its columns are 'a', 'b'.
            id,City,CITY/1,a,b => could mean: 'City', 'CITY'
            By,id,city,/n,x,id,city/0,0,1,a => two rows that could be its header: one starts 'By' and a wider one 'n'
            id,city,city/1,a,b => more than one column named 'city'
            id,city,x;id;city/1 => could be separated by ',' or by ';'
            id,city/1,a/2,"b/3,c => never closed
            {"id":1,"town":2}/{"zip":3} => t has no column 'city'. Its columns are 'id', 'town', 'zip'.
            """)
    void whatCannotBeReadIsNamedAndNeverSkipped(String file, String message) {
        assertThatThrownBy(reading("t", file.replace('/', '\n')).splitBytes(9).skipBadRecords(9)::run)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            9 => The row has 1 field, separated by ',', but the header names 2.
            9,a,b => The row has 3 fields
            9,"a"b => Field 2 goes on after its closing quote
            {"id":9 => not a whole JSON object
            {"id":9}{} => goes on after
            [{"id":9}] => must hold one object
            {"id":9,"id":8} => the key 'id' twice
            {"Id":9,"ID":8} => several columns that 'id' could mean: 'Id', 'ID'
            {"id":"\\ud800"} => half of a surrogate pair
            """)
    void aMalformedRowIsPlacedAndMayBeSkipped(String bad, String message) {
        boolean json = bad.contains("{");
        String before = json ? "{\"id\":1,\"city\":\"São Paulo\"}\n" : "id,city\n1,\"São Paulo\"\n";
        JobTester tester =
                reading("t", before + bad + (json ? "\n{\"id\":2,\"city\":\"Ely, UK\"}" : "\n2,\"Ely, UK\""));

        assertThatThrownBy(tester::run)
                .hasMessageContainingAll(message, "In t at byte " + before.getBytes(UTF_8).length + ": " + bad);
        JobOutput output = tester.skipBadRecords(1).run();
        assertThat(rowsOf(output)).isEqualTo(CLEAN);
        assertThat(output.skipped()).hasSize(1);
    }

    @Test
    void aKeyMayFirstAppearFarIntoJsonLines() {
        List<List<String>> rows = rowsOf(reading("t", "{\"id\":1}\n".repeat(9000) + "{\"city\":[1, {}]}")
                .splitBytes(20_000)
                .run());

        assertThat(rows).hasSize(9001).startsWith(List.of("1", "")).endsWith(List.of("", "[1, {}]"));
    }

    @Test
    void limitsAreStated() {
        assertThatThrownBy(reading("t", "{\"id\":" + "[".repeat(100_000))::run).hasMessageContaining("nest 500 deep");
        assertThatThrownBy(reading("t", "id,city\n" + ",".repeat(100_000))::run).hasMessageContaining("100000 columns");
        assertThatThrownBy(reading("t", "id,city\n1,\"" + "a\n".repeat(600))
                        .settings(new Settings(Map.of("max-line", "1KiB")))::run)
                .hasMessageContainingAll("still open after 1", "max-line", "at byte 8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16BE", "UTF-16LE", "UTF-32BE", "UTF-32LE"})
    void aMarkOverridesAWideEncodingToo(Charset marked) {
        JobTester files = reading("a.csv", "id,city\n1,São Paulo\n".getBytes(StandardCharsets.UTF_16LE))
                .input("b.csv", "\uFEFFid,city\n2,\"Ely, UK\"\n".getBytes(marked));
        assertThat(rowsOf(files.encoding(StandardCharsets.UTF_16LE).run())).isEqualTo(CLEAN);
    }

    private static JobTester reading(String path, String file) {
        return reading(path, file.getBytes(UTF_8));
    }

    private static JobTester reading(String path, byte[] file) {
        Job job = args -> Table.of(args.inputs(), "id", "city")
                .rows()
                .<String>flatMap((row, out) -> out.emit(row.text(0) + "\0" + row.text(1) + "\1"))
                .write(Output.text(args.output()));
        return JobTester.of(() -> job).input(path, file);
    }

    private static List<List<String>> rowsOf(JobOutput output) {
        return Arrays.stream(output.text().split("\1\n", 0))
                .map(row -> List.of(row.split("\0", -1)))
                .toList();
    }

    private static String randomValue(Random random) {
        return Stream.generate(() -> pick(random, "a", "é", "\"", "\"", ",", ";", " ", "\n", "\r", "\r\n"))
                .limit(random.nextInt(4))
                .collect(Collectors.joining());
    }

    /** A quote that does not start its field needs no quoting, and often gets none. */
    private static String spell(String value, String separator, Random random) {
        boolean bare = !value.matches("(?s)[\" ].*|.*[\r\n" + separator.charAt(0) + "].*") && random.nextInt(4) > 0;
        return bare ? value : '"' + value.replace("\"", "\"\"") + '"';
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
