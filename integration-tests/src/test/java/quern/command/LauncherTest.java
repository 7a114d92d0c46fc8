package quern.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Cluster;
import quern.harness.Installation;
import quern.harness.Running;

class LauncherTest {
    private static final String PROMPT = "$ scripts/quern ";

    @TempDir
    Path directory;

    @Test
    void aFreshCloneRunsTheReadmesFirstCommandAndBuildsOncePerChange() throws IOException {
        Path checkout = cloneCheckout();
        String[] first = Files.readAllLines(checkout.resolve("README.md")).stream()
                .filter(line -> line.startsWith(PROMPT))
                .findFirst()
                .orElseThrow()
                .substring(PROMPT.length())
                .split(" ");
        Files.writeString(directory.resolve("README.md"), "a b a\n");

        try (Running job = Running.start(script(checkout, first));
                Running version = Running.start(script(checkout, "--version"))) {
            assertThat(job.finish().ok().err() + version.finish().ok().err()).containsOnlyOnce("Building");
            assertThat(version.finish().out()).matches("quern \\d+\\.\\d+\\.\\d+\\+\\p{XDigit}{12}\n");
        }
        assertThat(directory.resolve("counts/part-00000")).hasContent("a\t2\nb\t1\n");
        assertThat(Running.start(script(checkout, "help")).finish().ok().err()).isEmpty();

        Files.writeString(checkout.resolve("common/src/main/java/Broken.java"), "not Java");
        assertThat(Running.start(script(checkout, "help")).finish().exited(1).err())
                .contains("Broken.java", "The build failed");
    }

    @Test
    void commandsStartFromTheCache() {
        assumeTrue(System.getenv("QUERN_NO_AOT") == null, "QUERN_NO_AOT turns the cache off");
        ProcessBuilder command = Cluster.shared().process("ls", "/");
        command.environment().put("QUERN_JAVA_OPTIONS", "-Xlog:class+load");

        assertThat(Running.start(command).finish().ok().out())
                .contains("quern.shell.files.ListCommand source: shared objects file");
    }

    private ProcessBuilder script(Path checkout, String... args) {
        ProcessBuilder builder =
                new ProcessBuilder(checkout.resolve("scripts/quern").toString()).directory(directory.toFile());
        builder.command().addAll(List.of(args));
        builder.environment().put("QUERN_NO_AOT", "1");
        builder.environment().put("QUERN_HOME", directory.resolve("home").toString());
        return builder;
    }

    /** Clones the files as they are now, committed or not, but without those that git ignores. */
    private Path cloneCheckout() {
        String script = """
                cd "$1"
                git init --quiet --bare origin
                git --git-dir origin --work-tree "$0" add --all
                git --git-dir origin --work-tree "$0" -c user.name=test -c user.email=test@localhost commit -qm all
                git clone --quiet "file://$1/origin" 'a checkout'
                """;
        Running.start(List.of("bash", "-ec", script, Installation.root(), directory))
                .finish()
                .ok();
        return directory.resolve("a checkout");
    }
}
