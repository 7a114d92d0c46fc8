package quern.bench.system;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import quern.harness.Installation;

/** The directory that holds all that the benchmark makes, and how the peers that are built there start. */
public record Workspace(Path directory) {
    /** Holds clusters and outputs, until the benchmark ends. */
    public Path work() {
        return directory.resolve("work");
    }

    public Path log(String name) {
        return directory.resolve("logs").resolve(name + ".log");
    }

    /** A file among the peers' sources. */
    public static Path peerSource(String name) {
        return Installation.root().resolve("integration-tests/peers").resolve(name);
    }

    String libraries(String peer) {
        return directory.resolve("peers").resolve(peer).resolve("lib") + "/*";
    }

    String classPath(String peer) {
        return libraries(peer) + ":" + directory.resolve("peers").resolve(peer).resolve("jobs.jar");
    }

    static String peerJavaHome() {
        return Objects.requireNonNullElse(System.getenv("BENCH_PEER_JAVA_HOME"), System.getProperty("java.home"));
    }

    /** A peer's JVM, with the flags in one of the files of {@code peers/conf}. */
    static ProcessBuilder peerJava(String flagsFile, List<String> arguments) {
        List<String> command =
                new ArrayList<>(List.of(peerJavaHome() + "/bin/java", "@" + peerSource("conf/" + flagsFile)));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("JAVA_HOME", peerJavaHome());
        return builder;
    }
}
