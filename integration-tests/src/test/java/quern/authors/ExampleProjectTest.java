package quern.authors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.io.FileTrees;
import quern.harness.Cluster;
import quern.harness.Installation;
import quern.harness.Running;

/** Builds a copy of examples/wordcount with Maven, as its reader would, and runs the jar. */
class ExampleProjectTest {
    private static final String VERSION = System.getProperty("quern.version");

    @TempDir
    Path directory;

    @Test
    void itBuildsPassesItsTestAndCountsWordsInACluster() throws IOException {
        Path project = directory.resolve("wordcount");
        Running.start(List.of("cp", "-r", Installation.root().resolve("examples/wordcount"), project))
                .finish()
                .ok();
        FileTrees.delete(project.resolve("target"));
        ProcessBuilder maven = new ProcessBuilder(
                        "mvn", "-B", "-Dmaven.repo.local=" + repositoryWithThisBuild(), "package")
                .directory(project.toFile());
        maven.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "MAVEN_OPTS",
                        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"));

        assertThat(Running.start(maven).finish().out())
                .contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0", "BUILD SUCCESS");

        Cluster cluster = Cluster.shared();
        cluster.put("/example/in", "żółw and\tżółw\n\n and  one\n");
        cluster.ok(
                "run",
                "--jar",
                project.resolve("target/wordcount.jar"),
                "example.WordCount",
                "/example/in",
                "/example/out");
        assertThat(cluster.ok("cat", "/example/out").lines()).containsExactlyInAnyOrder("and\t2", "one\t1", "żółw\t2");
    }

    /** What {@code mvn install} would leave, without touching the user's own repository: the rest is linked from there. */
    private Path repositoryWithThisBuild() throws IOException {
        Path repository = Files.createDirectory(directory.resolve("repository"));
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("localRepository")))) {
            for (Path group : groups.filter(path -> !path.endsWith("quern")).toList()) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
        Files.copy(Installation.root().resolve("pom.xml"), place(repository, "quern", "pom"));
        for (String module : List.of("common", "mapreduce/api", "mapreduce/engine")) {
            Path source = Installation.root().resolve(module);
            String artifact = "quern-" + source.getFileName();
            Files.copy(source.resolve("pom.xml"), place(repository, artifact, "pom"));
            String[] pack = {"-cf", place(repository, artifact, "jar").toString(), "-C", source + "/target/classes", "."
            };
            assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, pack))
                    .isZero();
        }
        return repository;
    }

    private static Path place(Path repository, String artifact, String type) throws IOException {
        return Files.createDirectories(repository.resolve("quern", artifact, VERSION))
                .resolve(artifact + "-" + VERSION + "." + type);
    }
}
