package quern.shell.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.List;
import org.junit.jupiter.api.Test;
import quern.common.json.Json;

class ConsoleTest {
    private static final String HOSTILE = "a\033[2J\r\u009b\u202e\7b";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Console console = new Console(Channels.newChannel(InputStream.nullInputStream()), out, err, true);

    @Test
    void nothingThatIsPrintedActsOnTheTerminal() throws IOException {
        console.print(HOSTILE);
        console.message(HOSTILE);
        console.error(HOSTILE);
        console.out().flush();

        String escaped = "a\\u001b[2J\\u000d\\u009b\\u202e\\u0007b\n";
        assertThat(out.toString(UTF_8)).isEqualTo(escaped);
        assertThat(err.toString(UTF_8)).isEqualTo(escaped + "quern: " + escaped);
    }

    @Test
    void printedJsonKeepsItsMeaning() throws IOException {
        console.printJson(List.of(HOSTILE, "\\" + HOSTILE, "żółw 🐢"));
        console.out().flush();

        assertThat(out.toString(UTF_8)).doesNotContain("\u009b", "\u202e");
        assertThat(Json.MAPPER.readValue(out.toByteArray(), String[].class))
                .containsExactly(HOSTILE, "\\" + HOSTILE, "żółw 🐢");
    }

    @Test
    void aNameCannotForgeARowOfATable() {
        assertThat(new Table().alignRight(0).row(1, "a\nb").row(100, "c").lines())
                .containsExactly("  1  a\\u000ab", "100  c");
    }

    @Test
    void quietSilencesAllButErrors() {
        console.setQuiet(true);
        console.message("hello");
        console.error("oops");

        assertThat(err.toString(UTF_8)).isEqualTo("quern: oops\n");
    }
}
