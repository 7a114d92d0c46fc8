package quern.master.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Numbered batches of two records each, so that a lost, reordered or half-applied one shows. */
final class Batches {
    private static final Table<String> FIRST_HALVES = new Table<>('a', String.class);
    private static final Table<String> SECOND_HALVES = new Table<>('b', String.class);

    private Batches() {}

    /** Commits batches over several lives of one journal, and prints a dot when each is acknowledged. */
    public static void main(String[] args) throws IOException {
        int next = 0;
        for (int life = 0; life < 3; life++) {
            try (RocksJournal journal = RocksJournal.open(Path.of(args[0]))) {
                for (int i = 0; i < 3; i++) {
                    commit(journal, next++);
                    System.out.print(".");
                    System.out.flush();
                }
            }
        }
    }

    static void commit(Journal journal, int number) throws IOException {
        journal.commit(List.of(
                new Change(FIRST_HALVES, Keys.of(number), text(number)),
                new Change(SECOND_HALVES, Keys.of(number), text(number))));
    }

    /** Opens the journal, checks that it holds whole batches from the first on, and counts them. */
    static int count(Path directory) throws IOException {
        List<String> first = new ArrayList<>();
        List<String> second = new ArrayList<>();
        try (RocksJournal journal = RocksJournal.open(directory)) {
            journal.scan(FIRST_HALVES, (_, text) -> first.add(text));
            journal.scan(SECOND_HALVES, (_, text) -> second.add(text));
        }
        assertThat(first)
                .isEqualTo(second)
                .isEqualTo(
                        IntStream.range(0, first.size()).mapToObj(Batches::text).toList());
        return first.size();
    }

    private static String text(int number) {
        return ("batch " + number).repeat(20);
    }
}
