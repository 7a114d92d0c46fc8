package quern.install;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Quern;
import quern.harness.Running;
import quern.shell.cluster.Processes;

/** Masters and nodes as a service manager runs them. */
class ServerLifeTest {

    @TempDir
    Path directory;

    @Test
    void sigtermDuringAJobIsASuccessAndLeavesPrivateFilesAndARotatedLog() throws IOException {
        Quern quern = new Quern(directory.resolve("home"));
        Path log = Files.writeString(directory.resolve("node.log"), "An earlier run.\n".repeat(100));
        Path disk = directory.resolve("disk");
        try (Running master = quern.spawn("master", "--dir", directory.resolve("master"), "--listen", "127.0.0.1:0")) {
            eventually().until(() -> master.err().contains("listens"));
            try (Running node = quern.spawn(
                    "node",
                    "--master",
                    quern.home().masters().getFirst(),
                    "--dir",
                    disk,
                    "--listen",
                    "127.0.0.1:0",
                    "--log",
                    log,
                    "--set",
                    "log-size=1KiB")) {
                eventually()
                        .until(() -> quern.callWithInput(new byte[] {'x'}, "put", "-", "/in")
                                        .status()
                                == 0);
                Path started = directory.resolve("started");
                quern.ok("stream", "/in", "/out", "--mapper", "touch " + started + "; sleep 600", "--detach");
                eventually().until(() -> Files.exists(started));
                long pid = quern.status().nodes().getFirst().pid();
                List<ProcessHandle> tasks =
                        ProcessHandle.of(pid).orElseThrow().descendants().toList();

                node.signal("TERM");
                assertThat(node.finish().ok().err()).doesNotContain("Exception", "INFO");
                assertThat(tasks).isNotEmpty();
                eventually().until(() -> tasks.stream().allMatch(Processes::hasEnded));
            }
            master.signal("TERM");
            assertThat(master.finish().ok().err()).doesNotContain("Exception", "ERROR");
        }
        for (Path kept : List.of(disk, directory.resolve("master"))) {
            try (Stream<Path> files = Files.walk(kept)) {
                assertThat(files)
                        .hasSizeGreaterThan(3)
                        .allSatisfy(
                                file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                                        .as("%s", file)
                                        .endsWith("------"));
            }
        }
        String older = Files.readString(directory.resolve("node.log.1"));
        assertThat(older).startsWith("An earlier run.");
        assertThat(older + Files.readString(log)).contains("joined the master").doesNotContain("ERROR");
    }
}
