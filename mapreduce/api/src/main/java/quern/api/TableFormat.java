package quern.api;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The two passes over a {@link Table}, for the engine, which does the parsing.
 *
 * @param <T> the records
 */
public sealed interface TableFormat<T> extends InputFormat<T> {
    Options options();

    @Override
    default void read(InputPart<T> part) {
        throw new UnsupportedOperationException("The engine reads tables itself.");
    }

    /** The first pass. It is cut at the same bytes as the second. */
    record Survey(Options options) implements TableFormat<Finding> {}

    record Rows(Table table) implements TableFormat<Row> {
        @Override
        public Options options() {
            return table.options();
        }
    }

    /** What a {@link Table} was asked for. */
    record Options(List<String> named, boolean others, char separator, boolean quotes) {
        public static final char DETECT = 0;

        public static boolean canSeparate(char separator) {
            return separator < 0x80 && "\0\"\r\n".indexOf(separator) < 0;
        }
    }

    /** Something that the survey saw in the part of a file that ends at {@code end}. */
    record Finding(Kind kind, String path, long end, List<String> names) {
        public enum Kind {
            /** The names in a header. */
            HEADER,
            /** Keys of JSON objects. */
            KEYS,
            /** The part ends outside quotes, however it starts. */
            ENDS_OUTSIDE,
            ENDS_INSIDE,
            /** The part ends inside quotes if, and only if, it starts inside them. */
            KEEPS,
            FLIPS
        }

        /** Every JSON key, in order of first appearance. */
        public static List<String> keys(List<Finding> survey) {
            return namesOf(Kind.KEYS, survey).flatMap(List::stream).distinct().toList();
        }

        /** Each way in which the files name their columns. */
        static List<List<String>> namings(List<Finding> survey) {
            return Stream.concat(namesOf(Kind.HEADER, survey), Stream.of(keys(survey)))
                    .toList();
        }

        private static Stream<List<String>> namesOf(Kind kind, List<Finding> survey) {
            return survey.stream().filter(finding -> finding.kind == kind).map(Finding::names);
        }
    }

    /**
     * Finds the column that each of a file's names stands for, or -1. A column that is not named exactly takes the one
     * spare name that differs only {@link #loosely}; if there are several, it takes none.
     */
    static int[] match(List<String> columns, List<String> names) {
        Map<String, Integer> unmatched = new LinkedHashMap<>();
        columns.forEach(column -> unmatched.put(column, unmatched.size()));
        Map<String, List<Integer>> spare = new HashMap<>();
        int[] matches = new int[names.size()];
        for (int i = 0; i < matches.length; i++) {
            Integer column = unmatched.remove(names.get(i));
            matches[i] = column == null ? -1 : column;
            if (column == null) {
                spare.computeIfAbsent(loosely(names.get(i)), name -> new ArrayList<>())
                        .add(i);
            }
        }
        unmatched.forEach((name, column) -> {
            List<Integer> alike = spare.remove(loosely(name));
            if (alike != null && alike.size() == 1) {
                matches[alike.get(0)] = column;
            }
        });
        return matches;
    }

    /** A name without its letter case, its padding, or its choice among Unicode's equivalent spellings. */
    static String loosely(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
    }
}
