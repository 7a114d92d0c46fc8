package quern.faults.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.faults.jobs.Fixtures.words;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.harness.Quern;
import quern.harness.Result;
import quern.harness.Running;

/** However a local job ends, it leaves its whole output or nothing. */
class LocalModeTest {
    private static Path jar;

    @TempDir
    Path directory;

    @TempDir
    Path temporary;

    @BeforeAll
    static void buildJar(@TempDir Path directory) throws IOException {
        jar = Fixtures.jar(directory);
    }

    @BeforeEach
    void writeInput() throws IOException {
        Files.writeString(directory.resolve("in"), Fixtures.text(Fixtures.lines(100)));
    }

    private Running start(Object... args) {
        ProcessBuilder command = new Quern(temporary.resolve("home")).process(words("run", args, "--local"));
        command.environment().put("TMPDIR", temporary.toString());
        command.environment().put("QUERN_JAVA_OPTIONS", "-Xmx128m");
        return Running.start(command.directory(directory.toFile()));
    }

    private void assertLeft(String... names) {
        assertThat(Fixtures.children(temporary)).isEmpty();
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder(names);
    }

    @ParameterizedTest
    @CsvSource({"throw, no good", "exit, System.exit", "loop, no progress", "hoard, memory"})
    void badCodeFailsWithItsCauseAndKeepsTheOldOutput(String deed, String cause) throws IOException {
        Path old = Files.writeString(
                Files.createDirectory(directory.resolve("out")).resolve("old"), "kept");
        String timeout = deed.equals("loop") ? "1s" : "5m";
        Result result = start(
                        "--jar",
                        jar,
                        "Unruly",
                        "in",
                        "out",
                        "--force",
                        "--param",
                        "deed=" + deed,
                        "--task-timeout",
                        timeout)
                .finish();

        assertThat(result.exited(1).err()).containsIgnoringCase(cause);
        assertThat(old).hasContent("kept");
        assertLeft("in", "out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    void aSignalLeavesNothing(String signal, @TempDir Path gate) {
        try (Running job = start(
                "--jar",
                jar,
                "Gated",
                "in",
                "new/out",
                "--reducers",
                1,
                "--param",
                "gate=" + gate,
                "--param",
                "reduce=0")) {
            eventually().until(() -> Files.exists(gate.resolve("reduce-0")));
            job.signal(signal);
            assertThat(job.finish().status()).isNotZero();
        }
        assertLeft("in");
    }

    @Test
    void globsSkipHiddenFilesAndForceReplacesTheOutput() throws IOException {
        Files.createDirectories(directory.resolve("books/b/deep"));
        Files.createFile(Files.createDirectory(directory.resolve("out")).resolve("part-00007.gz"));
        for (String name : List.of("a.txt", "_a.txt", "b/deep/c", "b/.hidden", "z.txt")) {
            Files.writeString(directory.resolve("books").resolve(name), name + "\n");
        }
        start("sort", "books/[!z]*", "out", "--force", "--reducers", 1).finish().ok();

        assertThat(directory.resolve("out").toFile().list()).containsExactlyInAnyOrder("_SUCCESS", "part-00000");
        assertThat(directory.resolve("out/part-00000")).hasContent("a.txt\nb/deep/c\n");
        assertLeft("in", "books", "out");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/notes"})
    void forceKeepsWhatNoJobWrote(String within) throws IOException {
        Path own = directory.resolve("out" + within);
        Files.createDirectories(own.getParent());
        Files.writeString(own, "the only copy");

        String id = start("sort", "in", "out", "--force", "--json")
                .finish()
                .ok()
                .json()
                .get("id")
                .asString();

        assertThat(directory.resolve("out/_SUCCESS")).exists();
        assertThat(directory.resolve("out.replaced-" + id + within)).hasContent("the only copy");
        assertLeft("in", "out", "out.replaced-" + id);
    }

    @Test
    void anInputThatIsReplacedFailsTheJob() {
        Result result = start("--jar", jar, "Unruly", "in", "out", "--param", "deed=swap-input", "--split-size", 8)
                .finish();

        assertThat(result.exited(1).err()).contains("in was replaced by another file");
        assertLeft("in");
    }

    @ParameterizedTest
    @CsvSource({
        "absent,    out,    does not exist",
        "*.absent,  out,    matches no",
        "/dev/null, out,    pipe or a device",
        "in,        in,     holds the input",
        "link,      .,      holds the input",
        "link,      in,     holds the input",
        "in,        in/out, is a file"
    })
    void badPathsAreRefusedEvenWithForce(String input, String output, String cause) throws IOException {
        Files.createSymbolicLink(directory.resolve("link"), Path.of("in"));
        Result result = new Quern(temporary)
                .call("run", "wordcount", directory.resolve(input), directory.resolve(output), "--force", "--local");
        assertThat(result.exited(1).err()).contains(cause);
        assertLeft("in", "link");
    }
}
