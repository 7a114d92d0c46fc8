package quern.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

class TextJobsTest {
    private final Random random = new Random(1);

    @Test
    void indexListsEachWordsFiles() {
        JobTester tester = JobTester.of(Index::new).reducers(3).splitBytes(500).memoryBytes(16 << 10);
        Map<String, Set<String>> expected = new TreeMap<>();
        for (int i = 0; i < 12; i++) {
            String path = "/my docs/" + i;
            List<String> words = words(300);
            words.forEach(
                    word -> expected.computeIfAbsent(word, _ -> new TreeSet<>()).add(path));
            tester.input(path, String.join(i % 2 == 0 ? "\r\n" : " \t", words));
        }

        assertThat(tester.run().lines().stream().sorted())
                .containsExactlyElementsOf(expected.entrySet().stream()
                        .map(word -> word.getKey() + "\t" + String.join("\t", word.getValue()))
                        .toList());
    }

    @Test
    void termVectorKeepsEachHostsMostFrequentWords() {
        Map<String, String> hosts = new TreeMap<>(Map.of(
                "https://A.example/x@y", "a.example",
                "http://me:pw@a.example:80?q", "a.example",
                "b.example/to/http://c", "b.example",
                "//[::1]:8080#top", "[::1]"));
        StringBuilder file = new StringBuilder("no tab\n\n");
        Map<String, Map<String, Integer>> counts = new TreeMap<>();
        hosts.forEach((url, host) -> {
            List<String> words = words(500);
            words.forEach(
                    word -> counts.computeIfAbsent(host, _ -> new TreeMap<>()).merge(word, 1, Integer::sum));
            file.append(url + "\t" + String.join(" ", words) + "\n");
        });
        List<String> expected = new ArrayList<>();
        counts.forEach((host, terms) -> terms.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(25)
                .forEach(term -> expected.add(host + "\t" + term.getKey() + "\t" + term.getValue())));

        JobOutput output = JobTester.of(TermVector::new)
                .input("in", file.toString())
                .param("top", "25")
                .splitBytes(900)
                .run();

        assertThat(output.lines()).isEqualTo(expected);
        assertThat(output.counter("termvector.lines-without-tab")).isEqualTo(1);
    }

    @Test
    void topBreaksTiesByKeyAcrossPartitions() {
        List<String> words = words(3000);
        List<String> expected = words.stream()
                .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(150)
                .map(word -> word.getKey() + "\t" + word.getValue())
                .toList();

        assertThat(JobTester.of(WordCount::new)
                        .input("in", String.join("\n", words))
                        .param("top", "150")
                        .reducers(4)
                        .run()
                        .lines())
                .isEqualTo(expected);
    }

    private List<String> words(int count) {
        return Stream.generate(() -> "é" + random.nextInt(1 + random.nextInt(400)))
                .limit(count)
                .toList();
    }
}
