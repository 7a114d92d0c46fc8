package quern.bench.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Lines of the shapes that trouble sorts, hash tables and readers. */
final class OddLines {
    private OddLines() {}

    /** Paragraphs, in random order, of the licences that come with the JDK. */
    static Lines prose(Dice dice) throws IOException {
        Set<String> distinct = new LinkedHashSet<>();
        try (Stream<Path> files = Files.walk(Path.of(System.getProperty("java.home"), "legal"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String text = new String(Files.readAllBytes(file), UTF_8).replace("\r", "");
                distinct.addAll(List.of(text.split("\n\n", -1)));
            }
        }
        List<String> paragraphs = List.copyOf(distinct);
        return out -> out.append(dice.pick(paragraphs));
    }

    /** Paths four directories deep, of which the first 200 bytes never vary and each directory is one of four. */
    static Lines prefixed(Dice dice) {
        String root = dice.letters(200);
        List<String> directories =
                Stream.generate(() -> "/" + dice.letters(20)).limit(4).toList();
        return out -> {
            out.append(root);
            for (int level = 0; level < 4; level++) {
                out.append(dice.pick(directories));
            }
            out.appendByte('/').appendDecimal(dice.below(1000));
        };
    }

    /** Numbers of one width that rise or fall by the step, each followed by letters. */
    static Lines counting(Dice dice, int step) {
        AtomicLong number = new AtomicLong(500_000_000_000L);
        return out -> out.appendDecimal(number.addAndGet(step)).appendByte('\t').append(dice.letters(50));
    }

    static Lines equal(Dice dice) {
        String line = dice.letters(63);
        return out -> out.append(line);
    }

    /** A million words that have the same {@code hashCode}, as strings and as {@code Bytes}. */
    static Lines colliding(Dice dice) {
        return out -> {
            long choices = dice.next();
            for (int i = 0; i < 20; i++) {
                out.append((choices >> i & 1) == 0 ? "Aa" : "BB");
            }
        };
    }

    /** From one up to so many lines at a time, joined by spaces. */
    static Lines joined(Lines lines, Dice dice, int most) {
        return out -> {
            lines.appendTo(out);
            for (int more = dice.below(most); more > 0; more--) {
                lines.appendTo(out.appendByte(' '));
            }
        };
    }

    /** A URL on one of 1,000 hosts, a tab, and about 200 words. */
    static Lines pages(Dice dice) {
        List<String> hosts = dice.nouns(1000);
        Zipf ranks = new Zipf(hosts.size(), 1.0);
        Lines text = joined(new TextLines(dice), dice, 40);
        return out -> text.appendTo(
                out.append("https://" + hosts.get(ranks.draw(dice)) + ".example.org/" + dice.letters(12) + "\t"));
    }
}
