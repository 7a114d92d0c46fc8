package quern.faults.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import quern.harness.Cluster;
import quern.harness.Daemon;
import quern.harness.UserJar;
import quern.shell.cluster.Processes;

/** The jar, the input and the checks that the tests of jobs under faults share. */
final class Fixtures {
    private Fixtures() {}

    /** A jar with the jobs Gated and Unruly. */
    static Path jar(Path directory) throws IOException {
        return UserJar.build(directory, source("Gated"), source("Unruly"));
    }

    private static String source(String job) throws IOException {
        try (InputStream text = Fixtures.class.getResourceAsStream(job + ".java")) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    /** Distinct lines of 32 bytes, their ends included, with a thousand first words. */
    static List<String> lines(int count) {
        Random random = new Random(count);
        return IntStream.range(0, count)
                .mapToObj(i -> "w%03d %026d".formatted(random.nextInt(1000), i))
                .toList();
    }

    static String text(List<String> lines) {
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    /** Flattens arrays of arguments into one command line. */
    static Object[] words(Object... parts) {
        return Stream.of(parts)
                .flatMap(part -> part instanceof Object[] many ? Stream.of(words(many)) : Stream.of(part))
                .toArray();
    }

    static List<Path> children(Path directory) {
        return Stream.ofNullable(directory.toFile().listFiles())
                .flatMap(Stream::of)
                .map(file -> file.toPath())
                .toList();
    }

    /** What lies in that part of a node's work directory. */
    static List<Path> workFiles(Daemon node, String part) {
        return children(node.directory().resolve("disk1/work").resolve(part));
    }

    static List<ProcessHandle> runners(Daemon node) {
        return node.process().stream().flatMap(ProcessHandle::children).toList();
    }

    static boolean hasEnded(long pid) {
        return ProcessHandle.of(pid).map(Processes::hasEnded).orElse(true);
    }

    /** With no job running, no live node keeps a task's file and the store has just the chunks that it had before. */
    static void assertNothingLeft(Cluster cluster, long chunks) {
        eventually().untilAsserted(() -> {
            for (Daemon node : cluster.nodes()) {
                if (node.process().isPresent()) {
                    assertThat(workFiles(node, "attempts")).isEmpty();
                    assertThat(workFiles(node, "outputs")).isEmpty();
                }
            }
            assertThat(cluster.status().chunks().total()).isEqualTo(chunks);
        });
    }
}
