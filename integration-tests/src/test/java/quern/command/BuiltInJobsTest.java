package quern.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import quern.harness.Cluster;
import quern.harness.Quern;
import quern.harness.Result;
import quern.harness.Running;
import tools.jackson.databind.JsonNode;

class BuiltInJobsTest {
    private final Cluster cluster = Cluster.shared();

    @ParameterizedTest
    @EnumSource
    void everyChunkAndSplitSizeGivesTheSequentialResult(Oracle job) {
        record Shape(int lines, String chunkSize, String splitSize, int reducers) {}
        List<Shape> shapes = List.of(
                new Shape(6, "7", "13", 2),
                new Shape(40, "257", "100", 1),
                new Shape(300, "1000", "4KiB", 7),
                new Shape(8000, "64KiB", "64KiB", 3),
                new Shape(8000, "100000", "33333", 2),
                new Shape(8000, "64MiB", "64MiB", 4));
        for (Shape shape : shapes) {
            String directory = "/shapes/" + job + "/" + shapes.indexOf(shape);
            String input = job.input(shape.lines() + shape.reducers(), shape.lines());
            cluster.put(directory + "/in", input, "--chunk-size", shape.chunkSize());

            JsonNode status = cluster.ok(job.command(
                            directory + "/in",
                            directory + "/out",
                            "--json",
                            "--split-size",
                            shape.splitSize(),
                            "--reducers",
                            shape.reducers()))
                    .json();

            job.check(input, cluster.ok("cat", directory + "/out").out());
            assertThat(status.path("counters").path("input.records").asInt())
                    .as("%s", shape)
                    .isEqualTo(shape.lines());
        }
    }

    @ParameterizedTest
    @EnumSource
    void emptyInputGivesEmptyOutput(Oracle job) {
        String directory = "/empty/" + job;
        cluster.put(directory + "/file", "");
        cluster.ok("mkdir", directory + "/directory");

        for (String input : List.of(directory + "/file", directory + "/directory")) {
            cluster.ok(job.command(input, input + ".out"));

            assertThat(cluster.ok("cat", input + ".out").out()).isEmpty();
            assertThat(cluster.ok("ls", input + ".out").lines()).contains("_SUCCESS");
        }
    }

    @ParameterizedTest
    @EnumSource
    void filesSavedOnWindowsGiveTheSameResultAndHiddenOnesAreSkipped(Oracle job) {
        String directory = "/saved/" + job;
        String first = job.input(1, 200);
        String second = job.input(2, 200) + "last\tline";
        cluster.put(directory + "/in/a", "\uFEFF" + first.replace("\n", "\r\n"), "--chunk-size", 999);
        cluster.put(directory + "/in/b/deeper", second);
        cluster.put(directory + "/in/_skipped", first);
        cluster.put(directory + "/in/.hidden/file", first);

        cluster.ok(job.command(directory + "/in", directory + "/out", "--split-size", 1500));

        job.check(first + second, cluster.ok("cat", directory + "/out").out());
    }

    @Test
    void spillingChangesNoResult() {
        try (Cluster small = Cluster.start("--nodes", 2, "--set", "task-memory=64KiB")) {
            for (Oracle job : Oracle.values()) {
                String input = job.input(3, 40_000);
                small.put("/in/" + job, input, "--chunk-size", "700KiB");

                JsonNode status = small.ok(job.command("/in/" + job, "/out/" + job, "--reducers", 3, "--json"))
                        .json();

                job.check(input, small.ok("cat", "/out/" + job).out());
                if (job != Oracle.GREP) {
                    assertThat(status.path("counters").path("spills").asInt())
                            .as("%s", job)
                            .isGreaterThan(3);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void localModeGivesTheSameResult(Oracle job, @TempDir Path directory) throws IOException {
        String input = job.input(4, 3000);
        Path in = Files.writeString(directory.resolve("in"), input);
        Path out = directory.resolve("out");

        new Quern(directory.resolve("home"))
                .ok(job.command(in, out, "--local", "--split-size", "20KiB", "--reducers", 3));

        StringBuilder output = new StringBuilder();
        try (Stream<Path> parts = Files.list(out)) {
            for (Path part : parts.sorted().toList()) {
                output.append(Files.readString(part));
            }
        }
        job.check(input, output.toString());
    }

    @Test
    void aLocalRunLeavesNothingButItsOutput(@TempDir Path directory) throws IOException {
        Files.writeString(directory.resolve("tekst żółwia"), "b a\nb\n");
        Path temporary = Files.createDirectory(directory.resolve("tmp"));
        ProcessBuilder command =
                new Quern(directory.resolve("home")).process("run", "wordcount", "tekst żółwia", "counts", "--local");
        command.environment().put("LC_ALL", "C");
        command.environment().put("QUERN_JAVA_OPTIONS", "-Djava.io.tmpdir=" + temporary);

        Result result =
                Running.start(command.directory(directory.toFile())).finish().ok();

        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("succeeded", "2 records");
        assertThat(Samples.tree(directory))
                .containsOnlyKeys("tekst żółwia", "tmp", "counts", "counts/part-00000", "counts/_SUCCESS");
        assertThat(directory.resolve("counts/part-00000")).hasContent("a\t1\nb\t2\n");
    }
}
