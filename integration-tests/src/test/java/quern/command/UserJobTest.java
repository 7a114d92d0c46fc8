package quern.command;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Cluster;
import quern.harness.Result;
import quern.harness.Running;
import tools.jackson.databind.JsonNode;

class UserJobTest {
    private static final Cluster CLUSTER = Cluster.shared();
    private static final String POISONED = "good\npoison pill\nfine\n";

    @TempDir
    static Path local;

    private static Path jar;

    @BeforeAll
    static void prepare() throws IOException {
        jar = UserJobs.build(local);
        CLUSTER.put("/user/in", "ab\ncd\nżółw\n");
        CLUSTER.put("/user/poisoned", POISONED);
    }

    @Test
    void aJobGetsItsParametersAndFilesAndItsCountersAndLogsComeBack() throws IOException {
        Path unit = Files.writeString(local.resolve("unit"), "chars");

        String id = CLUSTER.ok(
                        "run",
                        "--jar",
                        jar,
                        "Lengths",
                        "/user/in",
                        "/user/lengths",
                        "--param",
                        "label=a=b",
                        "--file",
                        unit,
                        "--detach")
                .out()
                .strip();
        Result followed = CLUSTER.ok("wait", id);

        assertThat(followed.err()).contains("succeeded", "3 records", "node-local", "lines.measured = 3");
        assertThat(CLUSTER.ok("cat", "/user/lengths").lines())
                .containsExactlyInAnyOrder("a=b 2 chars\t2", "a=b 4 chars\t1");
        assertThat(CLUSTER.ok("logs", id).out()).contains("measuring żółw");
        assertThat(CLUSTER.ok("jobs").lines())
                .anyMatch(line -> line.matches(id + " +Lengths +succeeded +100% .* /user/lengths"));
        JsonNode job = CLUSTER.ok("job", id, "--json").json();
        assertThat(job.path("id").stringValue()).isEqualTo(id);
        assertThat(job.path("counters").path("lines.measured").asInt()).isEqualTo(3);
        assertThat(job.path("attempts").values())
                .isNotEmpty()
                .allSatisfy(attempt -> assertThat(attempt.propertyNames())
                        .contains("stage", "kind", "task", "node", "locality", "backup", "state", "millis"));
    }

    @Test
    void anExceptionIsShownOnceWithItsRecordAndTheOldOutputStays() {
        CLUSTER.put("/user/kept/part", "old");

        Result result = CLUSTER.call(
                        "run", "--jar", jar, "Picky", "/user/poisoned", "/user/kept", "--force", "--json", "--quiet")
                .exited(1);

        assertThat(result.err())
                .containsOnlyOnce("cannot digest \\u001b[2J this")
                .containsOnlyOnce("at Picky.accept")
                .contains("/user/poisoned at byte 5: poison pill", "on node ")
                .doesNotContain("at quern.", "\033");
        assertThat(result.json().path("state").asString()).isEqualTo("failed");
        assertThat(CLUSTER.ok("cat", "/user/kept").out()).isEqualTo("old");
        String id = result.json().path("id").asString();
        CLUSTER.call("wait", id).exited(1);
        assertThat(CLUSTER.ok("logs", id, "--failed").out()).contains("cannot digest");
    }

    @Test
    void skippedRecordsAreListed() {
        Result result =
                CLUSTER.ok("run", "--jar", jar, "Picky", "/user/poisoned", "/user/skipped", "--skip-bad-records", 1);

        assertThat(result.err()).contains("Skipped /user/poisoned at byte 5: poison pill");
        assertThat(CLUSTER.ok("cat", "/user/skipped").out()).isEqualTo("good\nfine\n");
    }

    @Test
    void aFailedLocalJobLeavesNothing(@TempDir Path directory) throws IOException {
        Path in = Files.writeString(directory.resolve("in"), POISONED);

        Result result = CLUSTER.exec("run", "--jar", jar, "Picky", in, directory.resolve("out"), "--local")
                .exited(1);

        assertThat(result.err()).containsOnlyOnce("cannot digest");
        assertThat(Samples.tree(directory)).containsOnlyKeys("in");
    }

    @Test
    void ctrlCCancelsAJob() {
        try (Running run = CLUSTER.spawn("run", "--jar", jar, "Hang", "/user/in", "/user/cancelled")) {
            String id = awaitRunning("/user/cancelled");
            run.signal("INT");

            assertThat(run.finish().exited(1).err()).contains("was killed");
            assertThat(state(id)).isEqualTo("killed");
        }
        CLUSTER.call("ls", "/user/cancelled").exited(1);
    }

    @Test
    void aJobOutlivesItsCommandUntilItIsKilled() {
        try (Running run = CLUSTER.spawn("run", "--jar", jar, "Hang", "/user/in", "/user/orphan")) {
            String id = awaitRunning("/user/orphan");
            run.signal("HUP");
            run.finish();

            assertThat(state(id)).isEqualTo("running");
            CLUSTER.ok("kill", id);
            assertThat(CLUSTER.call("wait", id).exited(1).err()).contains("was killed");
        }
    }

    private static String state(String id) {
        return CLUSTER.ok("job", id, "--json").json().path("state").asString();
    }

    private static String awaitRunning(String output) {
        return eventually()
                .until(
                        () -> CLUSTER.ok("jobs", "--json")
                                .json()
                                .valueStream()
                                .filter(job -> job.path("output").asString().equals(output)
                                        && job.path("state").asString().equals("running"))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow()
                .path("id")
                .asString();
    }
}
