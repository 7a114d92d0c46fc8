package quern.engine.streaming.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Combiner;
import quern.api.Reducer;
import quern.engine.failure.TaskAbort;

/** Hadoop's {@code -reducer aggregate}: a key is {@code FUNCTION:name}, and the function is applied to its values. */
final class Aggregate {
    private enum Kind {
        LONG_VALUE_SUM("LongValueSum"),
        LONG_VALUE_MAX("LongValueMax"),
        LONG_VALUE_MIN("LongValueMin"),
        DOUBLE_VALUE_SUM("DoubleValueSum"),
        STRING_VALUE_MAX("StringValueMax"),
        STRING_VALUE_MIN("StringValueMin"),
        UNIQ_VALUE_COUNT("UniqValueCount"),
        VALUE_HISTOGRAM("ValueHistogram");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        static Kind of(Bytes key) {
            int colon = key.indexOf(':');
            String name = text(key.slice(0, Math.max(colon, 0)));
            for (Kind kind : values()) {
                if (kind.label.equalsIgnoreCase(name)) {
                    return kind;
                }
            }
            throw refusal("The mapper printed the key '" + key.preview()
                    + "', but aggregate needs FUNCTION:name, with one of "
                    + Stream.of(values()).map(kind -> kind.label).collect(Collectors.joining(", ")) + ".");
        }
    }

    private Aggregate() {}

    static Combiner<Bytes, Bytes> combiner() {
        return (key, values, out) -> {
            Kind kind = Kind.of(key);
            if (kind == Kind.UNIQ_VALUE_COUNT) {
                distinct(values).forEach(value -> out.emit(key, Bytes.of(value)));
            } else if (kind == Kind.VALUE_HISTOGRAM) {
                tally(key, values).forEach((item, count) -> out.emit(key, Bytes.of(item + "\t" + count)));
            } else {
                out.emit(key, Bytes.of(apply(kind, key, values)));
            }
        };
    }

    static Reducer<Bytes, Bytes, Bytes> reducer(Bytes separator) {
        BytesBuilder line = new BytesBuilder();
        return (key, values, out) -> {
            String result = apply(Kind.of(key), key, values);
            out.emit(line.clear()
                    .append(key.slice(key.indexOf(':') + 1))
                    .append(separator)
                    .append(result)
                    .view());
        };
    }

    private static String apply(Kind kind, Bytes key, Iterable<Bytes> values) {
        return String.valueOf(
                switch (kind) {
                    case LONG_VALUE_SUM ->
                        texts(values)
                                .map(text -> parse(key, text, Long::valueOf))
                                .reduce(0L, Long::sum);
                    case LONG_VALUE_MAX ->
                        texts(values)
                                .map(text -> parse(key, text, Long::valueOf))
                                .reduce(Long.MIN_VALUE, Long::max);
                    case LONG_VALUE_MIN ->
                        texts(values)
                                .map(text -> parse(key, text, Long::valueOf))
                                .reduce(Long.MAX_VALUE, Long::min);
                    case DOUBLE_VALUE_SUM ->
                        texts(values)
                                .map(text -> parse(key, text, Double::valueOf))
                                .reduce(0.0, Double::sum);
                    case STRING_VALUE_MAX ->
                        texts(values).max(Comparator.naturalOrder()).orElseThrow();
                    case STRING_VALUE_MIN ->
                        texts(values).min(Comparator.naturalOrder()).orElseThrow();
                    case UNIQ_VALUE_COUNT -> distinct(values).size();
                    case VALUE_HISTOGRAM -> summarize(tally(key, values).values());
                });
    }

    private static Stream<String> texts(Iterable<Bytes> values) {
        return StreamSupport.stream(values.spliterator(), false).map(Aggregate::text);
    }

    private static Set<String> distinct(Iterable<Bytes> values) {
        Set<String> seen = new LinkedHashSet<>();
        values.forEach(value -> seen.add(text(value)));
        return seen;
    }

    /** A value is an item, or an item, a tab and how often it occurs. */
    private static Map<String, Long> tally(Bytes key, Iterable<Bytes> values) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (Bytes value : values) {
            String text = text(value);
            int tab = text.lastIndexOf('\t');
            counts.merge(
                    tab < 0 ? text : text.substring(0, tab),
                    tab < 0 ? 1L : parse(key, text.substring(tab + 1), Long::valueOf),
                    Long::sum);
        }
        return counts;
    }

    /** How many items there are, then their counts' minimum, median, maximum, mean and standard deviation. */
    private static String summarize(Collection<Long> itemCounts) {
        long[] counts = itemCounts.stream().mapToLong(Long::longValue).sorted().toArray();
        double mean = (double) Arrays.stream(counts).sum() / counts.length;
        double squares = 0;
        for (long count : counts) {
            double distance = (double) count - mean;
            squares += distance * distance;
        }
        return counts.length + "\t" + counts[0] + "\t" + counts[counts.length / 2] + "\t" + counts[counts.length - 1]
                + "\t" + mean + "\t" + Math.sqrt(squares / counts.length);
    }

    private static <N> N parse(Bytes key, String text, Function<String, N> parser) {
        try {
            return parser.apply(text);
        } catch (NumberFormatException _) {
            throw refusal("The mapper printed '" + Bytes.of(text).preview() + "' for " + key.preview()
                    + ", which is not a number of that kind.");
        }
    }

    private static String text(Bytes bytes) {
        return new String(bytes.array(), bytes.offset(), bytes.length(), UTF_8);
    }

    private static TaskAbort refusal(String message) {
        return TaskAbort.input(message, null);
    }
}
