package quern.faults.masters;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.patiently;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import quern.harness.Running;

/** A streaming job, with the command that waits for it, held in its map or its reduce phase while a fault strikes. */
final class HeldJob {
    private static final String INPUT = "/words";
    private static final List<String> WORDS =
            IntStream.range(0, 5000).mapToObj(i -> "word" + (i * i % 101)).toList();

    private final RemoteUser user;
    private final Path gate;
    private final String output;
    private final Running command;

    /** Returns once a task is being held. */
    HeldJob(RemoteUser user, Path directory, boolean inReduce) throws IOException {
        this.user = user;
        gate = Files.createTempDirectory(directory, "gate");
        output = "/counts/" + gate.getFileName();
        String hold = "touch " + gate + "/reached; until [ -e " + gate + "/open ]; do sleep 0.1; done; ";
        command = user.host.quern(
                user.home.directory(),
                "stream",
                INPUT,
                output,
                "--mapper",
                (inReduce ? "" : hold) + "cat",
                "--reducer",
                (inReduce ? hold : "") + "uniq -c",
                "--reducers",
                2,
                "--no-backups",
                "--json");
        patiently().until(() -> Files.exists(gate.resolve("reached")) || !command.isAlive());
        assertThat(command.isAlive()).as(command.err()).isTrue();
    }

    static void storeInput(RemoteUser user, Path directory) throws IOException {
        user.ok("put", Files.write(directory.resolve("words"), WORDS), INPUT);
    }

    void release() throws IOException {
        Files.write(gate.resolve("open"), new byte[0]);
    }

    /** Checks that the command succeeds with the right output, and that no task had to be begun again. */
    void finish() throws IOException {
        release();
        patiently().until(() -> !command.isAlive());
        var job = command.finish().ok().json();
        assertThat(job.path("attempts").findValuesAsString("state"))
                .as("%s", job)
                .containsOnly("succeeded");
        Map<String, Long> expected =
                WORDS.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
        assertThat(user.ok("cat", output).lines().stream().map(String::strip))
                .containsExactlyInAnyOrderElementsOf(expected.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .toList());
    }
}
