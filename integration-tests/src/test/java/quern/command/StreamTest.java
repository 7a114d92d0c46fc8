package quern.command;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Cluster;
import quern.harness.Result;
import quern.harness.Running;
import quern.shell.cluster.Processes;

class StreamTest {

    private final Cluster cluster = Cluster.shared();

    @TempDir
    Path directory;

    @Test
    void eachOfManySmallFilesIsNamedToItsMapper() throws IOException {
        for (int i = 0; i < 30; i++) {
            Files.writeString(directory.resolve("f" + i), "f" + i + "\n");
        }
        cluster.ok("put", directory, "/stream/small");

        Result job = cluster.ok(
                "stream",
                "/stream/small",
                "/stream/named",
                "--json",
                "--mapper",
                "sed \"s|$| $QUERN_INPUT_FILE|\"",
                "--reducer",
                "cat");
        cluster.ok(
                "stream",
                "/stream/small",
                "/stream/pooled",
                "--pool-files",
                "--mapper",
                "echo $(wc -l)${QUERN_INPUT_FILE-}");

        assertThat(job.json().path("attempts").size()).isLessThan(10);
        assertThat(cluster.ok("cat", "/stream/named").lines())
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 30)
                        .mapToObj(i -> "f" + i + " /stream/small/f" + i)
                        .toList());
        List<String> pooled = cluster.ok("cat", "/stream/pooled").lines();
        assertThat(pooled).hasSizeLessThan(10);
        assertThat(pooled.stream().mapToInt(Integer::parseInt).sum()).isEqualTo(30);
    }

    @Test
    void aFailureShowsItsCauseAndPlaceAndIsInTheLogs() {
        cluster.put("/stream/failing", "x\n");

        Result job = cluster.call(
                        "stream",
                        "/stream/failing",
                        "/stream/failed",
                        "--json",
                        "--mapper",
                        "echo bad $((6 * 7)) >&2; exit 3")
                .exited(1);

        assertThat(job.err()).contains("status 3", "bad 42", "/stream/failing", "on node");
        assertThat(cluster.ok("logs", job.json().path("id").asString(), "--failed")
                        .out())
                .contains("bad 42");
        cluster.call("ls", "/stream/failed").exited(1);
    }

    @Test
    void theEnvironmentLeadsToNoSecret() throws IOException {
        cluster.put("/stream/env", "x\n");

        cluster.ok("stream", "/stream/env", "/stream/env-out", "--mapper", "env");

        assertThat(cluster.ok("cat", "/stream/env-out").out())
                .contains("QUERN_TASK=0")
                .doesNotContain(
                        "QUERN_HOME",
                        Files.readString(cluster.home().secretFile()).strip());
    }

    @Test
    void childrenDieWhenTheJobIsKilled() throws IOException {
        cluster.put("/stream/killed", "x\n");
        String job = cluster.ok(
                        "stream", "/stream/killed", "/stream/killed-out", "--detach", "--mapper", parentOfSleepers())
                .out()
                .strip();
        List<ProcessHandle> family = awaitFamily();

        cluster.ok("kill", job);

        awaitDeath(family);
    }

    @Test
    void childrenDieWithTheirRunner() throws IOException {
        try (Cluster own = Cluster.start("--nodes", 1)) {
            own.put("/in", "x\n");
            own.ok("stream", "/in", "/out", "--detach", "--mapper", parentOfSleepers());
            List<ProcessHandle> family = awaitFamily();

            family.getFirst().parent().orElseThrow().destroyForcibly();

            awaitDeath(family);
        }
    }

    @Test
    void childrenDieWithALocalRun() throws IOException {
        Path input = Files.writeString(directory.resolve("in"), "x\n");
        ProcessBuilder command =
                cluster.process("stream", input, directory.resolve("out"), "--local", "--mapper", parentOfSleepers());
        command.environment().put("QUERN_JAVA_OPTIONS", "-Djava.io.tmpdir=" + directory);
        try (Running run = Running.start(command)) {
            List<ProcessHandle> family = awaitFamily();

            run.signal("KILL");

            awaitDeath(family);
        }
    }

    /** Lists itself, a child, an orphan, and an orphan in another process group. Run again, it does nothing. */
    private String parentOfSleepers() {
        return "cd " + directory + "; mkdir once || exit 0; { echo $$; sleep 600 & echo $!; (sleep 600 & echo $!);"
                + " (set -m; sleep 600 & echo $!); } >once/pids; mv once/pids .; wait";
    }

    private List<ProcessHandle> awaitFamily() throws IOException {
        eventually().until(() -> Files.exists(directory.resolve("pids")));
        List<ProcessHandle> family = Files.readAllLines(directory.resolve("pids")).stream()
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
        assertThat(family).hasSize(4).noneMatch(Processes::hasEnded);
        return family;
    }

    private static void awaitDeath(List<ProcessHandle> family) {
        eventually().until(() -> family.stream().allMatch(Processes::hasEnded));
    }
}
