package quern.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded inputs, and a way to look at local trees. */
final class Samples {
    private Samples() {}

    static byte[] bytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    /** Lines of a few words from a skewed vocabulary, with blank lines, runs of spaces and words that are not ASCII. */
    static String prose(long seed, int lines) {
        Random random = new Random(seed);
        List<String> gaps = List.of(" ", " ", " ", "\t", "  ");
        List<String> stems = List.of("the", "The", "żółw", "a-rather-long-shared-prefix/", "語", "🐢");
        return lines(
                lines,
                _ -> IntStream.range(0, random.nextInt(9))
                        .mapToObj(_ -> stems.get(random.nextInt(stems.size()))
                                + random.nextInt(1 + random.nextInt(3000))
                                + gaps.get(random.nextInt(gaps.size())))
                        .collect(Collectors.joining()));
    }

    /** Lines of a web server's log, one in fifty cut short. */
    static String accessLog(long seed, int lines) {
        Random random = new Random(seed);
        return lines(
                lines,
                i -> i % 50 == 7
                        ? "10.0.0.1 - - truncated"
                        : "10.0.0.%d - - [02/Jan/2027:10:00:00 +0000] \"GET /page/%d HTTP/1.1\" 200 %d"
                                .formatted(random.nextInt(256), random.nextInt(1 + random.nextInt(5000)), i));
    }

    /** Links, some of them repeated. */
    static String links(long seed, int lines) {
        Random random = new Random(seed);
        return lines(
                lines,
                _ -> "http://site/" + random.nextInt(300) + "\thttp://site/" + random.nextInt(1 + random.nextInt(500)));
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(i -> line.apply(i) + "\n").collect(Collectors.joining());
    }

    /** Every path below the root, with a file's bytes in hexadecimal. */
    static Map<String, String> tree(Path root) throws IOException {
        Map<String, String> entries = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.skip(1).toList()) {
                entries.put(
                        root.relativize(path).toString(),
                        Files.isDirectory(path) ? "directory" : HexFormat.of().formatHex(Files.readAllBytes(path)));
            }
        }
        return entries;
    }
}
