package quern.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BytesTest {
    private static final String ALPHABET = "ab ,\t\n\u000b\f\r\0\u0008\u000e\u001f!\u0089\u00a0\u00ac\u00ff";

    @Test
    void scanningAgreesWithStringsAtEveryAlignmentAndLength() {
        Random random = new Random(1);
        for (int round = 0; round < 20_000; round++) {
            int letters = 1 + random.nextInt(ALPHABET.length());
            StringBuilder padded = new StringBuilder();
            random.ints(random.nextInt(200), 0, letters).forEach(i -> padded.append(ALPHABET.charAt(i)));
            int from = random.nextInt(Math.min(9, padded.length() + 1));
            int to = padded.length() - random.nextInt(Math.min(9, padded.length() - from + 1));
            String text = padded.substring(from, to);
            Bytes bytes = Bytes.movable(ISO_8859_1).moveTo(padded.toString().getBytes(ISO_8859_1), from, to - from);

            List<String> words = new ArrayList<>();
            bytes.forEachWord(word -> words.add(word.toString()));
            assertThat(words)
                    .as("round %d", round)
                    .isEqualTo(Stream.of(text.split("\\s+", -1))
                            .filter(word -> !word.isEmpty())
                            .toList());

            char sought = ALPHABET.charAt(random.nextInt(ALPHABET.length()));
            int start = random.nextInt(text.length() + 2);
            assertThat(bytes.indexOf(sought, start)).as("round %d", round).isEqualTo(text.indexOf(sought, start));

            String[] fields = text.split(java.util.regex.Pattern.quote("" + sought), -1);
            int field = random.nextInt(fields.length);
            assertThat(bytes.field(sought, field).toString())
                    .as("round %d", round)
                    .isEqualTo(fields[field]);
            assertThat(bytes.fieldStart(sought, fields.length))
                    .as("round %d", round)
                    .isEqualTo(-1);
        }
    }

    @Test
    void slicesStayApartUntilTheirViewMoves() {
        Bytes view = Bytes.movable(UTF_8);
        for (String text : List.of("abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
            view.moveTo(text.getBytes(UTF_8), 0, text.length());
            List<Bytes> letters =
                    IntStream.range(0, 26).mapToObj(i -> view.slice(i, i + 1)).toList();
            assertThat(letters.stream().map(Bytes::toString).collect(Collectors.joining()))
                    .isEqualTo(text);
        }
    }

    @Test
    void aBuildersSlicesLastUntilItChanges() {
        BytesBuilder builder = new BytesBuilder().append("abcd");
        List<Bytes> halves = List.of(builder.view().slice(0, 2), builder.view().slice(2));
        assertThat(halves).map(Bytes::toString).containsExactly("ab", "cd");
    }

    @Test
    void textIsNeverReplacedSilently() {
        assertThat(Bytes.of("a\uFFFDb").toString()).isEqualTo("a\uFFFDb");
        for (byte[] invalid : List.of(new byte[] {'a', (byte) 0xE9, 'b'}, new byte[] {'a', (byte) 0xC3})) {
            assertThatThrownBy(() -> Bytes.of(invalid).toString())
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("UTF-8 at byte 1");
        }
        assertThatThrownBy(() -> Bytes.of("a\uD83D")).hasMessageContaining("surrogate");
    }

    @Test
    void writesDecimals() {
        for (long value : new long[] {0, 9, 10, 99, 100, -1, Long.MAX_VALUE, Long.MIN_VALUE}) {
            assertThat(new BytesBuilder().appendDecimal(value).view().toString())
                    .isEqualTo(Long.toString(value));
        }
    }
}
