package quern.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.bench.measure.Digest;
import quern.bench.measure.Ranks;
import quern.bench.measure.WrongOutputException;

/** The benchmark's figures count only if its checks catch a wrong output. */
class OutputChecksTest {
    @ParameterizedTest
    @ValueSource(strings = {"a\t1\n", "a\t2\nb\t1\n", "a\t1\na\t1\n", "a\t1\nb\t2\n\n", "a\t1b\n\t2\n", "a\t1\nb\t2"})
    void aDigestCatchesAnyChangeButOrder(String changed) throws IOException {
        Digest expected = digest("a\t1\nb\t2\n");
        digest("b\t2\na\t1\n").requireSame(expected, "It");

        assertThatThrownBy(() -> digest(changed).requireSame(expected, "It")).isInstanceOf(WrongOutputException.class);
    }

    @Test
    void aDigestIsTheSameHoweverItsTextIsCut() throws IOException {
        String text = "one\n\nż" + "x".repeat(5000) + "\ntwo\n";

        assertThat(Digest.of(out -> {
                    for (byte b : text.getBytes(UTF_8)) {
                        out.write(b);
                    }
                }))
                .isEqualTo(digest(text));
    }

    @Test
    void aSortMustBeInByteOrder() throws IOException {
        Digest input = digest("ż\nz\nz\n");
        digest("z\nz\nż\n").requireSorted(input, "It");

        assertThatThrownBy(() -> digest("z\nż\nz\n").requireSorted(input, "It")).hasMessage("It is out of order.");
    }

    @Test
    void ranksMayDifferOnlyByRounding() {
        Ranks expected = new Ranks(Map.of("a", 0.25));
        new Ranks(Map.of("a", Math.nextUp(0.25))).requireSame(expected, "It");

        for (Map<String, Double> wrong :
                List.of(Map.of("a", 0.250001), Map.of("a", Double.NaN), Map.of("a", 0.25, "b", 0.0))) {
            assertThatThrownBy(() -> new Ranks(wrong).requireSame(expected, "It"))
                    .isInstanceOf(WrongOutputException.class);
        }
    }

    private static Digest digest(String text) throws IOException {
        return Digest.of(out -> out.write(text.getBytes(UTF_8)));
    }
}
