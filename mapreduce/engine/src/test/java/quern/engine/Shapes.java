package quern.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import quern.api.Job;
import quern.engine.testing.JobTester;

/** Random keys of the kinds that trouble sorts and hash tables, and the budgets and splits to try them with. */
final class Shapes {
    private Shapes() {}

    /** Its lines are {@code key<TAB>value} in Latin-1, so that strings compare as their bytes do. */
    record Case(List<String> keys, List<String> values, long memoryBytes, long splitBytes, int reducers) {
        JobTester tester(Job job) {
            String text = IntStream.range(0, keys.size())
                    .mapToObj(i -> keys.get(i) + "\t" + values.get(i) + "\n")
                    .collect(Collectors.joining());
            return JobTester.of(() -> job)
                    .input("in", text.getBytes(ISO_8859_1))
                    .memoryBytes(memoryBytes)
                    .splitBytes(Math.max(splitBytes, text.length() / 40))
                    .reducers(reducers);
        }

        SortedMap<String, List<String>> grouped() {
            SortedMap<String, List<String>> groups = new TreeMap<>();
            for (int i = 0; i < keys.size(); i++) {
                groups.computeIfAbsent(keys.get(i), _ -> new ArrayList<>()).add(values.get(i));
            }
            return groups;
        }
    }

    static Stream<Named<Case>> cases() {
        return IntStream.range(0, 42).mapToObj(seed -> {
            Random random = new Random(seed);
            int count = List.of(0, 1, 40, 3000, 3000, 20_000).get(seed / 7);
            List<String> keys = IntStream.range(0, count)
                    .mapToObj(i -> key(seed % 7, random, i))
                    .toList();
            List<String> values = IntStream.range(0, count)
                    .mapToObj(_ -> key(random.nextInt(3), random, 0))
                    .toList();
            long memory = seed / 7 == 3 ? 4096 : List.of(64 << 10, 64 << 20).get(random.nextInt(2));
            return Named.of(
                    "seed " + seed,
                    new Case(
                            keys,
                            values,
                            memory,
                            List.of(1, 64 << 20).get(random.nextInt(2)),
                            List.of(1, 2, 7).get(random.nextInt(3))));
        });
    }

    static List<String> lines(byte[] text) {
        return new String(text, ISO_8859_1).lines().toList();
    }

    private static String key(int shape, Random random, int index) {
        return switch (shape) {
            case 0 -> letters(random, "\0\1a\u00fd", random.nextInt(5));
            case 1 -> letters(random, "\0a", random.nextInt(20));
            case 2 -> "https://www.example.org/" + random.nextInt(5) + "/articles/shared/" + random.nextInt(300);
            case 3 -> "same";
            case 4 -> "a".repeat(random.nextInt(400));
            case 5 -> Integer.toString(1_000_000 - index);
            default ->
                random.nextInt(2000) == 0
                        ? "x".repeat(300_000) + random.nextInt(2)
                        : letters(random, "abcdefghijklmnopqrstuvwxyz\u00e9", 1 + random.nextInt(17));
        };
    }

    private static String letters(Random random, String alphabet, int count) {
        StringBuilder text = new StringBuilder();
        random.ints(count, 0, alphabet.length()).forEach(i -> text.append(alphabet.charAt(i)));
        return text.toString();
    }
}
