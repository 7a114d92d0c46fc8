package quern.faults.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.common.job.AttemptInfo.Kind.MAP;
import static quern.faults.jobs.Fixtures.words;
import static quern.faults.jobs.GatedJob.holding;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.harness.Cluster;
import quern.harness.Daemon;
import quern.harness.Result;
import quern.harness.Running;
import quern.shell.cluster.Processes;
import tools.jackson.databind.JsonNode;

/**
 * Jobs that misbehave, are killed or compete, on one node with two slots. A task gets a single attempt, so an innocent
 * job fails if it is charged even once.
 */
class UnrulyJobTest {
    private static final List<String> LINES = Fixtures.lines(500);

    private static Cluster cluster;
    private static Daemon node;
    private static Path jar;
    private static long chunks;

    @TempDir
    Path directory;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        cluster = Cluster.start(
                "--nodes",
                1,
                "--slots",
                2,
                "--set",
                "task-attempts=1",
                "--set",
                "runner-memory=300MiB",
                "--set",
                "idle-runners=1",
                "--set",
                "write-lease=4s");
        node = cluster.nodes().getFirst();
        jar = Fixtures.jar(directory);
        cluster.put("/in", Fixtures.text(LINES));
        cluster.put("/one", "the line\n");
        chunks = cluster.status().chunks().total();
    }

    @AfterEach
    void lookForLeftovers() {
        cluster.ok("rm", "-r", "-f", "--purge", "/out");
        Fixtures.assertNothingLeft(cluster, chunks);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static Object[] unruly(String deed, String input, Object... options) {
        return words("run", "--jar", jar, "Unruly", input, "/out", "--param", "deed=" + deed, options);
    }

    private static GatedJob gated(String output, Object... options) throws IOException {
        return new GatedJob(cluster, jar, "/in", output, words("--reducers", 1, options));
    }

    private long awaitPid() throws IOException {
        eventually().until(() -> Files.exists(directory.resolve("pid")));
        return Long.parseLong(Files.readString(directory.resolve("pid")).strip());
    }

    private Object[] withPidFile() {
        return words("--param", "pid=" + directory.resolve("pid"));
    }

    @ParameterizedTest
    @CsvSource({
        "throw, IllegalStateException: no good, Unruly.misbehave",
        "exit,  called System.exit,             Unruly.misbehave",
        "loop,  no progress for 2 s,            Unruly.spin",
        "hoard, memory,",
        "halt,  exited with status 7,"
    })
    void fiveHundredDoomedTasksFailTheirOwnJobAndNoOther(String deed, String cause, String frame) throws IOException {
        try (GatedJob innocent = gated("/innocent", "--split-size", "1MiB", holding(MAP, 0))) {
            innocent.awaitArrivals(MAP, 1);
            String timeout = deed.equals("loop") ? "2s" : "5m";
            Result result = cluster.call(unruly(deed, "/in", "--split-size", 32, "--task-timeout", timeout, "--json"))
                    .exited(1);

            assertThat(result.err())
                    .containsIgnoringCase(cause)
                    .contains(node.status().id());
            if (frame != null) {
                assertThat(result.err()).containsOnlyOnce(frame).containsPattern("/in at byte \\d+: w\\d{3} 0000");
            }
            assertThat(result.json().get("attempts").size()).isLessThan(10);
            cluster.call("stat", "/out").exited(1);
            innocent.finishWith(LINES);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"loop-before-fetch", "swallow-interrupt"})
    void stuckCodeCannotEscapeTheTimeout(String deed) {
        Result result = cluster.call(unruly(deed, "/one", "--task-timeout", "2s"));

        assertThat(result.exited(1).err()).contains("no progress");
    }

    @Test
    void aSlowTaskThatKeepsReadingDoesNotTimeOut() {
        cluster.ok(unruly("count", "/one"));
        cluster.put("/out/in", Fixtures.text(LINES.subList(0, 150)));
        cluster.ok(
                "run",
                "--jar",
                jar,
                "Unruly",
                "/out/in",
                "/out/result",
                "--param",
                "deed=dawdle",
                "--split-size",
                "1MiB",
                "--task-timeout",
                "2s");
    }

    @Test
    void killStopsCodeThatIgnoresInterruptsAndEvenItsOrphans() throws IOException {
        try (GatedJob innocent = gated("/innocent", "--split-size", "1MiB", holding(MAP, 0))) {
            innocent.awaitArrivals(MAP, 1);
            String id = cluster.ok(unruly("orphan-and-loop", "/one", "--detach", withPidFile()))
                    .out()
                    .strip();
            long orphan = awaitPid();
            List<ProcessHandle> runners = Fixtures.runners(node);
            cluster.ok("kill", id);

            eventually().until(() -> Fixtures.hasEnded(orphan));
            eventually().until(() -> runners.stream().anyMatch(runner -> !runner.isAlive()));
            innocent.finishWith(LINES);
        }
    }

    @Test
    void aKilledNodeTakesEveryProcessOfItsTasksAlong() throws IOException {
        String id = cluster.ok(unruly("orphan-and-loop", "/one", "--detach", withPidFile()))
                .out()
                .strip();
        long orphan = awaitPid();
        List<ProcessHandle> runners = Fixtures.runners(node);
        node.kill();
        try {
            eventually().until(() -> Fixtures.hasEnded(orphan));
            eventually().until(() -> runners.stream().allMatch(Processes::hasEnded));
        } finally {
            cluster.ok("kill", id);
            cluster.startMissing();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"spawn", "orphan"})
    void aProcessThatAJobLeavesBehindEndsWithIt(String deed) throws IOException {
        cluster.ok(unruly(deed, "/one", withPidFile()));
        long child = awaitPid();
        eventually().until(() -> Fixtures.hasEnded(child));
    }

    @Test
    void ctrlCCancelsTheJobAndFreesItsSlots() throws IOException {
        try (Running client = cluster.spawn(words(
                "run",
                "--jar",
                jar,
                "Gated",
                "/in",
                "/out",
                "--split-size",
                "4KiB",
                "--param",
                "gate=" + directory,
                holding(MAP, 0),
                "--json"))) {
            eventually().until(() -> Files.exists(directory.resolve("map-1")));
            client.signal("INT");
            assertThat(client.finish().exited(1).json().get("state").asString()).isEqualTo("killed");
        }
        cluster.call("stat", "/out").exited(1);
        try (GatedJob next = gated("/out", "--split-size", "4KiB", holding(MAP, 0))) {
            next.awaitArrivals(MAP, 2);
            next.finishWith(LINES);
        }
    }

    @Test
    void aSmallJobDoesNotQueueBehindALargeOne() {
        String large = cluster.ok(unruly("dawdle", "/in", "--split-size", 32 * 4, "--detach"))
                .out()
                .strip();
        cluster.ok("run", "--jar", jar, "Unruly", "/one", "/small", "--param", "deed=count");
        JsonNode stage = cluster.ok("job", large, "--json").json().get("stages").get(0);
        cluster.ok("kill", large);
        cluster.ok("rm", "-r", "--purge", "/small");
        assertThat(stage.get("done").asInt()).isLessThan(stage.get("tasks").asInt());
    }

    @Test
    void ofTwoJobsWithOneOutputExactlyOnePublishes() throws IOException {
        try (GatedJob slow = gated("/out", "--split-size", "1MiB", holding(MAP, 0))) {
            cluster.ok(unruly("count", "/one"));
            JobStatus status = slow.finish();

            assertThat(status.state()).isEqualTo(RunState.FAILED);
            assertThat(status.failure().cause().message()).contains("/out");
            assertThat(cluster.ok("cat", "/out").out()).isEqualTo("line 1\n");
        }
    }

    @Test
    void aRunnerStaysWarmButStaticFieldsDoNotReachTheNextJob() {
        cluster.ok(unruly("count", "/one"));
        eventually().until(() -> Fixtures.runners(node).size() == 1);
        List<ProcessHandle> warm = Fixtures.runners(node);
        cluster.ok("rm", "-r", "--purge", "/out");
        cluster.ok(unruly("count", "/one"));

        assertThat(cluster.ok("cat", "/out").out()).isEqualTo("line 1\n");
        assertThat(Fixtures.runners(node)).isEqualTo(warm);
    }

    @Test
    void idleRunnersAreCapped() {
        cluster.ok(unruly("count", "/one"));
        List<ProcessHandle> older = Fixtures.runners(node);
        cluster.ok("run", "wordcount", "/one", "/out/words");
        eventually()
                .untilAsserted(
                        () -> assertThat(Fixtures.runners(node)).hasSize(1).isNotEqualTo(older));
    }

    @Test
    void eachAttemptHasItsOwnLogAndItsOwnCopyOfShippedFiles() throws IOException {
        String id =
                cluster.ok(unruly("print", "/one", "--json")).json().get("id").asString();
        assertThat(cluster.ok("logs", id).out()).contains("out the line\nerr the line\n");

        Path note = Files.writeString(directory.resolve("note.txt"), "as shipped");
        cluster.put("/out/in", "a\nb\nc\n");
        cluster.ok(
                "run",
                "--jar",
                jar,
                "Unruly",
                "/out/in",
                "/out/read",
                "--param",
                "deed=read",
                "--split-size",
                2,
                "--file",
                note);
        assertThat(cluster.ok("cat", "/out/read").out()).isEqualTo("as shipped\n".repeat(3));
    }
}
