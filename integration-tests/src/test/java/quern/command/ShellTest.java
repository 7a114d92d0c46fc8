package quern.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Cluster;
import quern.harness.Result;
import quern.harness.Running;

class ShellTest {
    private final Cluster cluster = Cluster.shared();

    @TempDir
    Path local;

    @Test
    void aScriptRunsUntilItsFirstFailure() throws IOException {
        Path file = Files.writeString(local.resolve("my text"), "b a b\n");
        String script = """
                \uFEFF# As saved on Windows.
                put '%s' "/script/a b" --quiet

                quern run wordcount /script/a\\ b /script/out
                cat /script/out
                cat /script/missing
                mkdir /script/unreached
                """.formatted(file).replace("\n", "\r\n");

        try (Running shell = cluster.spawn()) {
            shell.in().write(script.getBytes(UTF_8));
            Result result = shell.finish().exited(1);

            assertThat(result.out()).isEqualTo("a\t1\nb\t2\n");
            assertThat(result.err())
                    .doesNotContain("Copied")
                    .contains("succeeded")
                    .endsWith("/script/missing does not exist.\n");
        }
        assertThat(cluster.ok("ls", "/script").lines()).containsExactly("a b", "out");
    }

    @Test
    void aLineRunsAsSoonAsItArrives() throws IOException {
        try (Running shell = cluster.spawn("shell")) {
            for (String directory : List.of("/piped-1", "/piped-2")) {
                shell.in().write(("mkdir " + directory + "\n").getBytes(UTF_8));
                shell.in().flush();
                eventually().until(() -> cluster.call("ls", directory).status() == 0);
            }
            shell.finish().ok();
        }
    }

    @Test
    void aScriptIsNotTakenForAFilesContent() {
        Result result = cluster.callWithInput("put - /swallowed\nls /\n".getBytes(UTF_8), "shell");

        assertThat(result.exited(2).err()).contains("Standard input");
        cluster.call("ls", "/swallowed").exited(1);
    }

    @Test
    void aTerminalGetsCompletionHistoryALiveBarAndCtrlC() throws IOException {
        cluster.put("/terminal/long name.txt", "the file's text\n");
        Path jar = UserJobs.build(local);
        try (Terminal terminal = new Terminal(local, cluster.process("shell"))) {
            terminal.awaitText("quern>");
            terminal.type("hea\t/termi\tlo\t--li\t1\n");
            terminal.awaitText("head /terminal/long\\ name.txt --lines 1\nthe file's text\nquern>");

            terminal.type("run --jar " + jar + " Hang /terminal /terminal-out\n");
            terminal.awaitText("░");
            terminal.press("C-c");
            terminal.awaitText("was killed");
            assertThat(terminal.screen()).doesNotContain("░");

            terminal.awaitText(".\nquern>");
            terminal.press("C-l", "Up", "Up", "Enter");
            eventually()
                    .until(
                            terminal::screen,
                            screen -> !screen.contains("killed") && screen.contains("the file's text"));
        }
    }
}
