package quern.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Emitter;
import quern.api.Input;
import quern.api.Job;
import quern.api.Output;
import quern.api.Pair;
import quern.api.Pairs;
import quern.api.Plan;
import quern.api.Reducer;
import quern.api.Row;
import quern.api.Tally;
import quern.common.job.Counters;
import quern.engine.testing.JobOutput;
import quern.engine.testing.JobTester;

/** Sorting, folding, spilling and merging, against the JDK's collections. */
class ShuffleTest {
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @MethodSource("quern.engine.Shapes#cases")
    private @interface EveryShape {}

    @EveryShape
    void keysAreSortedAndValuesKeepInputOrder(Shapes.Case data) {
        JobOutput output = data.tester(listing(pairs -> pairs)).run();
        assertThat(output.parts()).hasSize(data.reducers());
        output.parts()
                .values()
                .forEach(part -> assertThat(Shapes.lines(part).stream()
                                .map(ShuffleTest::keyOf)
                                .toList())
                        .isSorted());
        assertThat(byKey(output)).isEqualTo(expected(data, values -> values));
        assertThat(output.counter(Counters.SHUFFLE_RECORDS))
                .isEqualTo(data.keys().size());
        if (data.memoryBytes() == 4096) {
            assertThat(output.counter(Counters.SPILLS)).isGreaterThan(10);
        }
    }

    @EveryShape
    void rangesAndValuesAreSortedAcrossParts(Shapes.Case data) {
        JobOutput output = data.tester(listing(pairs -> pairs.partitionByRange().sortValues()))
                .run();
        assertThat(Shapes.lines(output.bytes())).isEqualTo(expected(data, Stream::sorted));
        assertThat(output.counter(Counters.INPUT_RECORDS)).isEqualTo(data.keys().size());
    }

    @EveryShape
    void combiningDoesNotChangeTheResult(Shapes.Case data) {
        Job job = listing(pairs ->
                pairs.distinctValues().combine((key, values, out) -> values.forEach(value -> out.emit(key, value))));
        assertThat(byKey(data.tester(job).run()))
                .isEqualTo(expected(data, values -> values.distinct().sorted()));
    }

    @EveryShape
    void foldsAgreeWithAMap(Shapes.Case data) {
        Job job = args -> Plan.read(Input.lines(args.inputs()))
                .mapToLong(
                        Codec.BYTES,
                        (line, out) -> out.emit(
                                line.field('\t', 0), line.field('\t', 1).hashCode()))
                .fold(Long::sum)
                .write(Output.text(args.output()));
        assertThat(byKey(data.tester(job).run()))
                .isEqualTo(expected(
                        data,
                        values -> Stream.of(""
                                + values.mapToLong(value -> Arrays.hashCode(value.getBytes(ISO_8859_1)))
                                        .sum())));
    }

    @EveryShape
    void aTallyAgreesWithAMapEachTimeThatItIsUsed(Shapes.Case data) {
        Job job = args -> Plan.read(Input.lines(args.inputs()))
                .mapToPairs(Codec.INT, Codec.BYTES, (line, out) -> {
                    out.emit(1, line.field('\t', 0));
                    out.emit(2, line.field('\t', 0));
                })
                .partitions(1)
                .reduce(new Tallying())
                .write(Output.text(args.output()));
        assertThat(byKey(data.tester(job).run()))
                .isEqualTo(expected(data, values -> Stream.of("" + values.count())).stream()
                        .flatMap(line -> Stream.of(line, line))
                        .toList());
    }

    private static final class Tallying implements Reducer<Integer, Bytes, Pair<Bytes, Long>> {
        private Tally tally;

        @Override
        public void setUp(Emitter<Pair<Bytes, Long>> out) {
            tally = out.context().tally(Long::sum);
        }

        @Override
        public void reduce(Integer use, Iterable<Bytes> keys, Emitter<Pair<Bytes, Long>> out) {
            keys.forEach(key -> tally.add(key, 1));
            tally.drain((key, count) -> out.emit(new Pair<>(key, count)));
        }
    }

    @Test
    void rangesAreEven() {
        String numbers = new Random(5)
                .ints(50_000)
                .mapToObj(i -> "shared-prefix-" + i + "\n")
                .collect(Collectors.joining());
        Job sort =
                args -> Plan.read(Input.lines(args.inputs())).sort(Codec.BYTES).write(Output.text(args.output()));
        assertThat(JobTester.of(() -> sort)
                        .input("in", numbers)
                        .reducers(5)
                        .run()
                        .parts()
                        .values())
                .allSatisfy(part -> assertThat(Shapes.lines(part).size()).isBetween(8500, 11_500));
    }

    private static Job listing(UnaryOperator<Pairs<Bytes, Bytes>> shuffle) {
        return args -> shuffle.apply(Plan.read(Input.lines(args.inputs()))
                        .mapToPairs(
                                Codec.BYTES,
                                Codec.BYTES,
                                (line, out) -> out.emit(line.field('\t', 0), line.field('\t', 1))))
                .reduce((key, values, out) -> out.emit(new Row().add("key", key).addAll("values", values, ',')))
                .write(Output.text(args.output()));
    }

    private static List<String> expected(Shapes.Case data, UnaryOperator<Stream<String>> values) {
        return data.grouped().entrySet().stream()
                .map(group -> group.getKey() + "\t"
                        + values.apply(group.getValue().stream()).collect(Collectors.joining(",")))
                .toList();
    }

    private static List<String> byKey(JobOutput output) {
        return Shapes.lines(output.bytes()).stream()
                .sorted(Comparator.comparing(ShuffleTest::keyOf))
                .toList();
    }

    private static String keyOf(String line) {
        return line.substring(0, line.indexOf('\t'));
    }
}
