package quern.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.harness.Waiting.eventually;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import quern.harness.Result;
import quern.harness.Running;

/** A command in a real terminal, kept by a tmux server of its own. */
final class Terminal implements AutoCloseable {
    private final Path socket;

    Terminal(Path directory, ProcessBuilder command) {
        assumeTrue(
                System.getenv("CI") != null
                        || Running.start(List.of("bash", "-c", "type tmux"))
                                        .finish()
                                        .status()
                                == 0,
                "tmux is not installed");
        socket = directory.resolve("tmux");
        command.command()
                .addAll(
                        0,
                        List.of(
                                "tmux",
                                "-u",
                                "-f",
                                "/dev/null",
                                "-S",
                                socket.toString(),
                                "new-session",
                                "-d",
                                "-x",
                                "200"));
        Running.start(command).finish().ok();
    }

    void type(String text) {
        tmux("send-keys", "-l", text);
    }

    void press(String... keys) {
        for (String key : keys) {
            tmux("send-keys", key);
        }
    }

    String screen() {
        return tmux("capture-pane", "-p").out();
    }

    void awaitText(String text) {
        eventually().untilAsserted(() -> assertThat(screen()).contains(text));
    }

    private Result tmux(String... args) {
        return Running.start(Stream.concat(Stream.of("tmux", "-u", "-S", socket), Stream.of(args))
                        .toList())
                .finish()
                .ok();
    }

    @Override
    public void close() {
        tmux("kill-server");
    }
}
