package quern.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The built-in jobs, each written the plain sequential way, with an input that suits it. */
enum Oracle {
    WORDCOUNT,
    GREP,
    SORT,
    URLCOUNT,
    REVERSELINKS;

    private static final String PATTERN = "(żółw|The)1\\d*[05]\\s";

    String input(long seed, int lines) {
        return switch (this) {
            case WORDCOUNT, GREP, SORT -> Samples.prose(seed, lines);
            case URLCOUNT -> Samples.accessLog(seed, lines);
            case REVERSELINKS -> Samples.links(seed, lines);
        };
    }

    private Stream<String> compute(Stream<String> lines) {
        return switch (this) {
            case WORDCOUNT ->
                counts(lines.flatMap(line -> Stream.of(line.split("\\s+"))).filter(word -> !word.isEmpty()));
            case GREP -> lines.filter(Pattern.compile(PATTERN).asPredicate());
            case SORT -> lines.sorted(Oracle::compareBytes);
            case URLCOUNT ->
                counts(lines.map(line -> line.split(" "))
                        .filter(fields -> fields.length >= 7)
                        .map(fields -> fields[6]));
            case REVERSELINKS -> reverse(lines);
        };
    }

    /** The words of the command that runs the job. */
    Object[] command(Object in, Object out, Object... options) {
        List<Object> words = new ArrayList<>(List.of("run", name().toLowerCase(Locale.ROOT), in, out));
        words.addAll(this == GREP ? List.of("--pattern", PATTERN) : List.of());
        words.addAll(List.of(options));
        return words.toArray();
    }

    void check(String input, String output) {
        boolean ordered = this == GREP || this == SORT;
        Stream<String> expected = compute(input.lines());
        assertThat(ordered ? output : text(output.lines().sorted()))
                .as(name())
                .isEqualTo(text(ordered ? expected : expected.sorted()));
    }

    private static String text(Stream<String> lines) {
        return lines.map(line -> line + "\n").collect(Collectors.joining());
    }

    private static Stream<String> counts(Stream<String> keys) {
        return keys.collect(Collectors.groupingBy(key -> key, Collectors.counting())).entrySet().stream()
                .map(entry -> entry.getKey() + "\t" + entry.getValue());
    }

    private static Stream<String> reverse(Stream<String> links) {
        Map<String, Set<String>> sources = new HashMap<>();
        links.map(link -> link.split("\t"))
                .forEach(link ->
                        sources.computeIfAbsent(link[1], _ -> new TreeSet<>()).add(link[0]));
        return sources.entrySet().stream().map(entry -> entry.getKey() + "\t" + String.join(" ", entry.getValue()));
    }

    private static int compareBytes(String left, String right) {
        return Arrays.compareUnsigned(left.getBytes(UTF_8), right.getBytes(UTF_8));
    }
}
