package quern.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import quern.harness.Cluster;
import quern.harness.Result;

class HadoopStreamingTest {
    private static final Path JOBS =
            Path.of("src/test/resources/hadoop-streaming").toAbsolutePath();

    private final Cluster cluster = Cluster.shared();

    @TempDir
    Path directory;

    @BeforeAll
    static void loadInputs() {
        Cluster.shared().ok("put", JOBS.resolve("in"), "/hadoop/in");
    }

    static Stream<Arguments> jobs() throws IOException {
        return Stream.of(Files.readString(JOBS.resolve("jobs.txt")).split("\n\n"))
                .map(job -> job.lines().toList())
                .map(lines -> Arguments.of(lines.getFirst(), lines.subList(1, lines.size())));
    }

    /** Each option comes with its value, after a space. */
    private Result hadoop(List<String> options, String output) {
        Stream<String> words = options.stream()
                .flatMap(option -> Stream.of(option.replace("@/in", "/hadoop/in")
                        .replace("@", JOBS.toString())
                        .split(" ", 2)));
        return cluster.call(
                Stream.concat(Stream.of("hadoop", "jar", "/opt/hadoop-streaming-3.4.2.jar", "-output", output), words)
                        .toArray());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("jobs")
    void givesWhatHadoopGave(String name, List<String> options) throws IOException {
        Map<String, String> expected = filesIn(JOBS.resolve("expected").resolve(name));

        Result result = hadoop(options, "/hadoop/out/" + name);

        if (expected.containsKey("status")) {
            assertThat(result.exited(Integer.parseInt(expected.get("status").strip()))
                            .err())
                    .contains("Streaming Command Failed!");
        } else {
            result.ok();
            cluster.ok("get", "/hadoop/out/" + name, directory.resolve("out"));
            expected.put("_SUCCESS", "");
            assertThat(filesIn(directory.resolve("out"))).isEqualTo(expected);
        }
    }

    private static Map<String, String> filesIn(Path parts) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(parts)) {
            for (Path file : files.toList()) {
                String name = file.getFileName().toString();
                try (InputStream stored = Files.newInputStream(file);
                        InputStream text = name.endsWith(".gz")
                                ? new GZIPInputStream(stored)
                                : name.endsWith(".deflate") ? new InflaterInputStream(stored) : stored) {
                    contents.put(name, new String(text.readAllBytes(), UTF_8));
                }
            }
        }
        return contents;
    }

    @ParameterizedTest
    @CsvSource({
        "-inputformat SequenceFileInputFormat, SequenceFileInputFormat",
        "-inputformat org.apache.hadoop.mapred.lib.NLineInputFormat, NLineInputFormat",
        "-outputformat com.example.ByKey, com.example.ByKey",
        "-partitioner com.example.HashPartitioner, com.example.HashPartitioner",
        "-reducer org.apache.hadoop.mapred.lib.LongSumReducer, LongSumReducer",
        "-io typedbytes, typedbytes",
        "-inputreader StreamXmlRecord, -inputreader",
        "-lazyOutput, -lazyOutput",
        "-D textinputformat.record.delimiter=#, textinputformat.record.delimiter",
        "-D mapred.output.key.comparator.class=com.example.Order, com.example.Order",
        "-D mapred.max.map.failures.percent=5, mapred.max.map.failures.percent",
        "-numReduceTasks many, mapreduce.job.reduces",
        "-files @/jobs.txt#../up, ../up",
        "-input s3://bucket/key, s3://bucket/key",
        "-mappper cat, -mappper"
    })
    void whatIsNotSupportedIsRefusedByName(String option, String name) {
        assertThat(hadoop(List.of("-input @/in/odd.txt", "-mapper cat", option), "/hadoop/refused")
                        .exited(1)
                        .err())
                .contains(name);
    }

    @Test
    void anExistingOutputHasItsOwnStatus() {
        cluster.ok("mkdir", "/hadoop/taken");

        assertThat(hadoop(List.of("-input @/in/odd.txt", "-mapper cat"), "/hadoop/taken")
                        .exited(4)
                        .err())
                .contains("/hadoop/taken");
    }

    @Test
    void filesMayComeFromTheStoreAndCountersAreKept() {
        cluster.put(
                "/hadoop/count.sh",
                "echo reporter:counter:Lines,seen,$(wc -l) >&2; echo $mapred_reduce_tasks $map_input_file\n");

        Result job = hadoop(
                        List.of(
                                "-input hdfs://old-name:8020@/in/odd.txt",
                                "-files hdfs:///hadoop/count.sh#run",
                                "-mapper run",
                                "-numReduceTasks 0",
                                "--json"),
                        "/hadoop/counted")
                .ok();

        assertThat(job.json().path("counters").path("Lines.seen").asLong()).isEqualTo(9);
        assertThat(cluster.ok("cat", "/hadoop/counted").out()).isEqualTo("0 hdfs://quern/hadoop/in/odd.txt\t\n");
    }

    @Test
    void aJobMaySetItsOwnPath() {
        hadoop(
                        List.of("-input @/in/odd.txt", "-mapper /bin/sh -c 'echo $PATH'", "-cmdenv PATH=env/bin"),
                        "/hadoop/path")
                .ok();

        assertThat(cluster.ok("cat", "/hadoop/path").out()).isEqualTo("env/bin\t\n");
    }

    @Test
    void runsOnLocalFiles() throws IOException {
        Path input = Files.writeString(directory.resolve("in"), "b\na\n");

        hadoop(List.of("--local", "-input " + input, "-mapper sh -c 'cat; echo $map_input_file'"), directory + "/out")
                .ok();

        assertThat(directory.resolve("out/part-00000")).hasContent("a\t\nb\t\nfile:" + input + "\t\n");
    }
}
