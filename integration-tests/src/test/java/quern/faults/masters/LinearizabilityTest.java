package quern.faults.masters;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An operation is written as START END KIND NAME ARGUMENT OUTCOME. */
class LinearizabilityTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        a read sees an open write        | 1 9 create a x done; 2 3 read a - x
        a read misses an open write      | 1 9 create a x done; 2 3 read a - not found
        appends overtake each other      | 1 4 append a x done; 2 5 append a y done; 6 7 read a - yx
        a slow call takes effect late    | 1 9 rename a b done; 2 3 create a x done; 4 5 read a - x; 10 11 read b - x
        one of two creations wins        | 1 4 create a x taken; 2 5 create a y done; 6 7 read a - y
        """)
    void accepts(String name, String history) {
        assertThat(Linearizability.findViolation(parse(history))).isEmpty();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        a stale read                     | 1 2 create a x done; 3 4 append a y done; 5 6 read a - x
        a lost file                      | 1 2 create a x done; 3 4 read a - not found
        an append applied twice          | 1 2 append a x done; 3 4 read a - xx
        a retry that meets its own file  | 1 2 create a x taken
        a read that goes back in time    | 1 9 create a x done; 2 3 read a - x; 4 5 read a - not found
        a read from the future           | 1 2 read a - x; 3 4 create a x done
        two leaders that both create     | 1 4 create a x done; 2 5 create a y done
        appends out of their order       | 1 2 append a x done; 3 4 append a y done; 5 6 read a - yx
        readers that disagree on order   | 1 4 append a x done; 1 4 append a y done; 5 6 read a - xy; 7 8 read a - yx
        a rename seen half done          | 1 2 create a x done; 3 9 rename a b done; 4 5 read b - x; 6 7 read a - x
        a deleted file that comes back   | 1 2 create a x done; 3 4 delete a - done; 5 6 read a - x
        """)
    void rejects(String name, String history) {
        assertThat(Linearizability.findViolation(parse(history))).isPresent();
    }

    @Test
    void agreesWithTryingEveryOrder() {
        SplittableRandom random = new SplittableRandom(1);
        List<String> calls = List.of(
                "create a x done",
                "create a y taken",
                "append a y done",
                "rename a b done",
                "delete b - done",
                "read a - x",
                "read a - xy",
                "read b - x",
                "read a - not found");
        int accepted = 0;
        for (int round = 0; round < 3000; round++) {
            List<Operation> history = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                int start = 4 * random.nextInt(6) + i;
                String call = calls.get(random.nextInt(calls.size()));
                history.addAll(parse(start + " " + (start + random.nextInt(16)) + " " + call));
            }
            boolean expected = hasOrder(history, Map.of());
            assertThat(Linearizability.findViolation(history).isEmpty())
                    .as("%s", history)
                    .isEqualTo(expected);
            accepted += expected ? 1 : 0;
        }
        assertThat(accepted).isBetween(30, 2900);
    }

    private static boolean hasOrder(List<Operation> left, Map<String, String> files) {
        return left.isEmpty()
                || left.stream()
                        .filter(first -> left.stream().noneMatch(other -> other.end() < first.start()))
                        .anyMatch(first -> first.applyTo(files)
                                .filter(after -> hasOrder(
                                        left.stream()
                                                .filter(other -> !other.equals(first))
                                                .toList(),
                                        after))
                                .isPresent());
    }

    private static List<Operation> parse(String history) {
        return Stream.of(history.split("; "))
                .map(text -> text.split(" ", 6))
                .map(words -> new Operation(
                        "/",
                        Operation.Kind.valueOf(words[2].toUpperCase(Locale.ROOT)),
                        words[3],
                        words[4],
                        words[5],
                        Long.parseLong(words[0]),
                        Long.parseLong(words[1])))
                .toList();
    }
}
