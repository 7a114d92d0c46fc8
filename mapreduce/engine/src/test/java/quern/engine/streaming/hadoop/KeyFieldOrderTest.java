package quern.engine.streaming.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;

class KeyFieldOrderTest {
    private static final Pattern NUMBER = Pattern.compile("(-?)(\\d*)(?:\\.(\\d*))?");

    @ParameterizedTest
    @CsvSource({"'', ''", "n, ''", "r, n", "nr, r", "'', nr"})
    void encodedKeysSortAsTheirFieldsDo(String firstFlags, String secondFlags) {
        Codec<Bytes> codec = Keys.order(new Configuration(Map.of())
                .set(Property.COMPARATOR, "KeyFieldBasedComparator")
                .set(Property.KEY_FIELD_SEPARATOR, "::")
                .set(Property.COMPARATOR_OPTIONS, "-k2,2" + firstFlags + " -k1,1" + secondFlags));
        Comparator<String> expected = byField(1, firstFlags).thenComparing(byField(0, secondFlags));
        Random random = new Random(4);
        for (int round = 0; round < 20_000; round++) {
            String one = field(random) + "::" + field(random) + "::end";
            String other = field(random) + "::" + field(random) + "::end";
            Bytes encoded = encode(codec, one);

            assertThat(codec.decode(encoded).toString()).isEqualTo(one);
            if (expected.compare(one, other) != 0) {
                assertThat(Integer.signum(encoded.compareTo(encode(codec, other))))
                        .as("%s against %s", one, other)
                        .isEqualTo(Integer.signum(expected.compare(one, other)));
            }
        }
    }

    private static Bytes encode(Codec<Bytes> codec, String key) {
        BytesBuilder out = new BytesBuilder();
        codec.encode(Bytes.of(key), out);
        return out.view();
    }

    private static String field(Random random) {
        String alphabet = "--..000119a\0\1é";
        return random.ints(random.nextInt(6), 0, alphabet.length())
                .mapToObj(i -> alphabet.substring(i, i + 1))
                .collect(Collectors.joining());
    }

    private static Comparator<String> byField(int index, String flags) {
        Function<String, String> field = key -> key.split("::", -1)[index];
        Comparator<String> order = flags.contains("n")
                ? Comparator.comparing(field.andThen(KeyFieldOrderTest::number))
                : Comparator.comparing(field);
        return flags.contains("r") ? order.reversed() : order;
    }

    private static BigDecimal number(String text) {
        Matcher number = NUMBER.matcher(text);
        assertThat(number.lookingAt()).isTrue();
        return new BigDecimal(
                number.group(1) + "0" + number.group(2) + "." + Objects.toString(number.group(3), "") + "0");
    }
}
