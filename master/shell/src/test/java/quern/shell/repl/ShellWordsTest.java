package quern.shell.repl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class ShellWordsTest {
    @Test
    void splitsAsBashDoes() throws Exception {
        List<String> lines = List.of(
                "  put   a\tb  ",
                "put 'a b' \"c d\" e\\ f",
                "grep '\\d+' \"\\d+\" \"a\\\"b\" \"a\\\\b\"",
                "a''b '' \"it's\" 'say \"hi\"'",
                "ls /a#b # a comment",
                "cat '|' \\> '#'");
        for (String line : lines) {
            Process bash = new ProcessBuilder("bash", "-c", "printf '%s\\n' " + line).start();
            assertThat(ShellWords.split(line))
                    .as(line)
                    .isEqualTo(bash.inputReader().lines().toList());
        }
    }

    @Test
    void aBlankLineOrACommentHasNoWords() {
        assertThat(ShellWords.split(" \t")).isEmpty();
        assertThat(ShellWords.split("# rm -r /")).isEmpty();
    }

    @Test
    void refusesWhatItWouldMisread() {
        assertThatThrownBy(() -> ShellWords.split("rm '/a b")).hasMessageContaining("before its ' is closed");
        assertThatThrownBy(() -> ShellWords.split("rm /a > /b")).hasMessageContaining("has no '>'");
    }
}
