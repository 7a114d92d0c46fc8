package quern.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CodecTest {
    private enum Suit {
        HEARTS,
        CLUBS
    }

    private record Inner(String name, boolean flag) {}

    private record Outer(Suit suit, Inner inner, int number, List<String> tags) {}

    private record Unsupported(Duration time) {}

    private final Random random = new Random(2);

    @Test
    void numbersKeepTheirOrder() {
        check(Codec.LONG, this::anyLong, Long::compare);
        check(Codec.LONG.reversed(), this::anyLong, Comparator.reverseOrder());
        check(Codec.INT, () -> (int) anyLong(), Integer::compare);
        List<Double> special = List.of(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE);
        check(
                Codec.DOUBLE,
                () -> random.nextBoolean() ? special.get(random.nextInt(5)) : Double.valueOf(anyLong() / 3.0),
                Double::compare);
    }

    @Test
    void compositesKeepTheirOrderWhateverBytesTheyHold() {
        check(Codec.STRING, this::anyString, String::compareTo);
        check(Codec.STRING.reversed(), this::anyString, Comparator.reverseOrder());
        check(
                Codec.pair(Codec.STRING.reversed(), Codec.LONG),
                () -> new Pair<>(anyString(), anyLong()),
                Comparator.comparing(Pair<String, Long>::key).reversed().thenComparing(Pair::value));
        check(
                Codec.record(Outer.class),
                () -> new Outer(
                        Suit.values()[random.nextInt(2)],
                        new Inner(anyString(), random.nextBoolean()),
                        random.nextInt(3) - 1,
                        Stream.generate(this::anyString)
                                .limit(random.nextInt(3))
                                .toList()),
                Comparator.comparing(Outer::suit)
                        .thenComparing(outer -> outer.inner().name())
                        .thenComparing(outer -> outer.inner().flag())
                        .thenComparing(Outer::number)
                        .thenComparing(outer -> outer.tags().toArray(String[]::new), Arrays::compare));
    }

    @Test
    void namesTheComponentThatHasNoCodec() {
        assertThatThrownBy(() -> Codec.record(Unsupported.class))
                .hasMessageContainingAll("Unsupported", "java.time.Duration");
    }

    private long anyLong() {
        return random.nextLong() >> random.nextInt(Long.SIZE);
    }

    private String anyString() {
        return random.ints(random.nextInt(3), 0, 5)
                .mapToObj(i -> "\0\1\2a\u00e9".substring(i, i + 1))
                .collect(Collectors.joining());
    }

    private static <T> void check(Codec<T> codec, Supplier<T> values, Comparator<T> order) {
        for (int round = 0; round < 10_000; round++) {
            T a = values.get();
            T b = values.get();
            assertThat(codec.decode(encode(codec, a))).isEqualTo(a);
            assertThat(Integer.signum(encode(codec, a).compareTo(encode(codec, b))))
                    .as("%s against %s", a, b)
                    .isEqualTo(Integer.signum(order.compare(a, b)));
        }
    }

    private static <T> Bytes encode(Codec<T> codec, T value) {
        BytesBuilder out = new BytesBuilder().append("before");
        codec.encode(value, out);
        return out.view().slice("before".length());
    }
}
