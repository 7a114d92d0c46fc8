package quern.engine.streaming.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Combiner;
import quern.api.Reducer;
import quern.engine.failure.TaskAbort;

/**
 * Hadoop's {@code -reducer aggregate}: a key is {@code FUNCTION:name}, and the function is applied to its values. These
 * must come sorted, so that no function needs to remember them.
 */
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
                tally(key, values, (item, count) -> out.emit(key, Bytes.of(item + "\t" + count)));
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
                    case UNIQ_VALUE_COUNT -> distinct(values).count();
                    case VALUE_HISTOGRAM -> histogram(key, values);
                });
    }

    private static Stream<String> texts(Iterable<Bytes> values) {
        return StreamSupport.stream(values.spliterator(), false).map(Aggregate::text);
    }

    private static Stream<String> distinct(Iterable<Bytes> values) {
        AtomicReference<String> last = new AtomicReference<>();
        return texts(values).filter(text -> !text.equals(last.getAndSet(text)));
    }

    /**
     * A value is an item, or an item, a tab and how often it occurs. An item may hold tabs itself, so sorting brings
     * together only those that have the same first field.
     */
    private static void tally(Bytes key, Iterable<Bytes> values, BiConsumer<String, Long> action) {
        Map<String, Long> counts = new TreeMap<>();
        String firstField = "";
        for (Bytes value : values) {
            String text = text(value);
            String field = text.split("\t", 2)[0];
            if (!field.equals(firstField)) {
                counts.forEach(action);
                counts.clear();
                firstField = field;
            }
            int tab = text.lastIndexOf('\t');
            counts.merge(
                    tab < 0 ? text : text.substring(0, tab),
                    tab < 0 ? 1L : parse(key, text.substring(tab + 1), Long::valueOf),
                    Long::sum);
        }
        counts.forEach(action);
    }

    /** How many items there are, then their counts' minimum, median, maximum, mean and standard deviation. */
    private static String histogram(Bytes key, Iterable<Bytes> values) {
        SortedMap<Long, Long> itemsByCount = new TreeMap<>();
        LongSummaryStatistics all = new LongSummaryStatistics();
        tally(key, values, (_, count) -> {
            itemsByCount.merge(count, 1L, Long::sum);
            all.accept(count);
        });
        long rank = 0;
        long median = 0;
        double squares = 0;
        for (Map.Entry<Long, Long> tied : itemsByCount.entrySet()) {
            long count = tied.getKey();
            double distance = (double) count - all.getAverage();
            // One item at a time, to round as Hadoop does.
            for (long end = rank + tied.getValue(); rank < end; rank++) {
                median = rank == all.getCount() / 2 ? count : median;
                squares += distance * distance;
            }
        }
        return all.getCount() + "\t" + all.getMin() + "\t" + median + "\t" + all.getMax() + "\t" + all.getAverage()
                + "\t" + Math.sqrt(squares / (double) all.getCount());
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
