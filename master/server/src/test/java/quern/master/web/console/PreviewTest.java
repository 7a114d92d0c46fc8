package quern.master.web.console;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PreviewTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkChoosesTheEncodingAndIsDropped(String encoding) {
        byte[] saved = "\uFEFFgröße\r\n".getBytes(Charset.forName(encoding));
        assertThat(Preview.of(saved, true).text()).isEqualTo("größe\r\n");
    }

    @Test
    void aCharacterThatThePreviewCutsIsNotShownAsDamage() {
        byte[] cut = Arrays.copyOf("a文".getBytes(UTF_8), 3);
        assertThat(Preview.of(cut, false).text()).isEqualTo("a");
        assertThat(Preview.of(cut, true).text()).isEqualTo("a\uFFFD");
    }

    @Test
    void anotherEncodingIsStillTextButZeroBytesAreNot() {
        assertThat(Preview.of("café noir".getBytes(ISO_8859_1), true).text()).isEqualTo("caf\uFFFD noir");
        assertThat(Preview.of(new byte[] {31, -117, 8, 0}, true).text()).isNull();
    }
}
