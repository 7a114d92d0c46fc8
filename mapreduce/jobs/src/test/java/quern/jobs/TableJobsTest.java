package quern.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.engine.testing.JobTester;

class TableJobsTest {
    private static final String NOTES = "note\n\"a\tb\r\nc\"\n=1\n\"\"\n=1\nC:\\x\n";

    @Test
    void countWritesValuesAsEachFormatNeedsThem() {
        JobTester count = JobTester.of(Count::new).input("t.csv", NOTES).param("column", "note");

        assertThat(count.run().text()).isEqualTo("\t1\n=1\t2\nC:\\x\t1\na\\tb\\r\\nc\t1\n");
        assertThat(count.outputFormat("csv").run().text())
                .isEqualTo("key,count\n,1\n'=1,2\nC:\\x,1\n\"a\tb\r\nc\",1\n");
        assertThat(count.outputFormat("jsonl")
                        .param("top", "2")
                        .reducers(3)
                        .run()
                        .lines())
                .containsExactly("{\"key\":\"=1\",\"count\":2}", "{\"key\":\"\",\"count\":1}");
    }

    @Test
    void countTellsOfEmptyAndPaddedValues() {
        assertThat(JobTester.of(Count::new)
                        .input("t", "a,b\nx,1\nx ,2\n x,3\n,4\n")
                        .param("column", "a")
                        .run()
                        .counters())
                .containsEntry("count.empty-values", 1L)
                .containsEntry("count.values-with-outer-spaces", 2L);
    }

    @Test
    void countTakesASeparatorAndPlainQuotes() {
        JobTester count =
                JobTester.of(Count::new).input("t", "a:b\n\"x\" y:1\n\"z:2\n").param("column", "a");

        assertThat(count.param("separator", ":")
                        .param("no-quotes", "true")
                        .run()
                        .lines())
                .containsExactly("\"x\" y\t1", "\"z\t1");
    }

    @Test
    void aJoinKeepsEveryColumnAndEveryJsonType() {
        JobTester join = JobTester.of(Join::new)
                .input("/l/a.csv", "name,id,\nAda,1,\nNobody,,\n")
                .input("/l/b.csv", "ID;Name;age\n2;\"B\tb\";30\n")
                .input("/r", """
                        {"user":1,"name":"x","price":1.50}
                        {"user":null,"name":"y"}
                        {"user":3,"tags":[]}
                        {"tags":["a", {"b":null}],"user":"1","price":true}
                        """)
                .arguments("/l", "/r")
                .param("on", "id=user")
                .param("left", "true")
                .splitBytes(11);

        assertThat(join.run().text()).isEqualTo("""
                {"id":"","name":"Nobody","age":null,"user":null,"right.name":null,"price":null,"tags":null}
                {"id":"1","name":"Ada","age":null,"user":1,"right.name":"x","price":1.50,"tags":null}
                {"id":"1","name":"Ada","age":null,"user":"1","right.name":null,"price":true,"tags":["a", {"b":null}]}
                {"id":"2","name":"B\\tb","age":"30","user":null,"right.name":null,"price":null,"tags":null}
                """);
        assertThat(join.outputFormat("csv").run().lines())
                .startsWith("id,name,age,user,right.name,price,tags", ",Nobody,,,,,");
        assertThat(join.outputFormat("text").run().lines()).endsWith("2\tB\\tb\t30\t\t\t\t");
    }

    @Test
    void aJoinRefusesToLoseAValueThatHasNoName() {
        JobTester join = JobTester.of(Join::new)
                .input("l", "k,a,\n1,2,3\n")
                .input("r", "k\n1\n")
                .param("on", "k");

        assertThatThrownBy(join::run).hasMessageContaining("has 3 fields");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aJoinAgreesWithNestedLoops(boolean keepLeft) {
        Random random = new Random(1);
        List<String> left = new ArrayList<>();
        List<String> right = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            left.add(random.nextInt(300) + "\tl" + i);
            right.add(random.nextInt(300) + "\tr" + i);
        }
        // More than is held in memory, for two keys in a row; and one row that is larger than that alone.
        for (String key : List.of("heavy", "heavy2")) {
            IntStream.range(0, 3).forEach(i -> left.add(key + "\tl" + i));
            IntStream.range(0, 30)
                    .forEach(i -> right.add(key + "\t" + key + i + "r".repeat(i == 9 ? 1_200_000 : 50_000)));
        }
        List<String> expected = new ArrayList<>();
        for (String row : left) {
            String key = row.substring(0, row.indexOf('\t') + 1);
            List<String> matches =
                    right.stream().filter(other -> other.startsWith(key)).toList();
            matches.forEach(match -> expected.add(row + "\t" + match.substring(key.length())));
            if (matches.isEmpty() && keepLeft) {
                expected.add(row + "\t");
            }
        }

        List<String> joined = JobTester.of(Join::new)
                .input("l", "k\ta\n" + String.join("\n", left))
                .input("r", "k\tb\n" + String.join("\n", right))
                .param("on", "k=k")
                .param("left", String.valueOf(keepLeft))
                .outputFormat("text")
                .reducers(keepLeft ? 1 : 3)
                .memoryBytes(256 << 10)
                .run()
                .lines();

        assertThat(joined.stream()
                        .sorted()
                        .toList()
                        .equals(expected.stream().sorted().toList()))
                .isTrue();
    }
}
