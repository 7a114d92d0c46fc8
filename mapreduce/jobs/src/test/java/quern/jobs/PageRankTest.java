package quern.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.engine.testing.JobTester;

class PageRankTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void agreesWithThePlainIteration(int iterations) {
        List<String> links = randomLinks();
        // A page with more links than fit one block.
        IntStream.range(0, 14_000).forEach(i -> links.add("p1\tp" + i));

        Map<String, Double> ranks = tester(links, iterations).reducers(3).run().lines().stream()
                .map(line -> line.split("\t", -1))
                .collect(Collectors.toMap(fields -> fields[0], fields -> Double.valueOf(fields[1])));

        Map<String, Double> expected = iterate(links, iterations);
        assertThat(ranks).hasSameSizeAs(expected);
        expected.forEach((page, rank) -> assertThat(ranks.get(page)).as(page).isCloseTo(rank, withinPercentage(1e-8)));
        assertThat(ranks.values().stream().mapToDouble(rank -> rank).sum()).isCloseTo(1, withinPercentage(1e-10));
    }

    @Test
    void ranksDoNotDependOnHowTheWorkIsSplit() {
        List<String> links = randomLinks();

        assertThat(tester(links, 10).reducers(4).splitBytes(700).memoryBytes(32 << 10).run().lines().stream()
                        .sorted())
                .containsExactlyElementsOf(
                        tester(links, 10).run().lines().stream().sorted().toList());
    }

    @Test
    void noLinksGiveNoRanks() {
        assertThat(tester(List.of("no tab", "a\t"), 2).run().lines()).isEmpty();
    }

    /** With repeats, self-links, pages that link nowhere and pages that nothing links to. */
    private static List<String> randomLinks() {
        Random random = new Random(1);
        return Stream.generate(() -> "p" + random.nextInt(80) + "\tp" + (20 + random.nextInt(80)))
                .limit(900)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private static JobTester tester(List<String> links, int iterations) {
        return JobTester.of(PageRank::new)
                .input("in", String.join("\n", links))
                .param("iterations", String.valueOf(iterations));
    }

    private static Map<String, Double> iterate(List<String> links, int iterations) {
        Map<String, Set<String>> targets = new HashMap<>();
        for (String link : links) {
            String[] ends = link.split("\t", -1);
            targets.computeIfAbsent(ends[0], _ -> new HashSet<>()).add(ends[1]);
            targets.putIfAbsent(ends[1], new HashSet<>());
        }
        double pages = targets.size();
        Map<String, Double> ranks = new HashMap<>();
        targets.keySet().forEach(page -> ranks.put(page, 1 / pages));
        for (int i = 0; i < iterations; i++) {
            Map<String, Double> before = Map.copyOf(ranks);
            double dangling = targets.keySet().stream()
                    .filter(page -> targets.get(page).isEmpty())
                    .mapToDouble(before::get)
                    .sum();
            ranks.replaceAll((_, _) -> (0.15 + 0.85 * dangling) / pages);
            targets.forEach((page, linked) -> linked.forEach(
                    target -> ranks.merge(target, 0.85 * before.get(page) / linked.size(), Double::sum)));
        }
        return ranks;
    }
}
