package quern.shell.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.rpc.Address;

class DefinitionTest {
    @ParameterizedTest
    @ValueSource(strings = {"system", "user"})
    void systemdReadsTheUnitAsItWasMeant(String manager, @TempDir Path directory)
            throws IOException, InterruptedException {
        assumeTrue(System.getenv("CI") != null || Files.exists(Path.of("/usr/bin/systemd-analyze")), "Needs systemd");
        Service node = new Service(Role.NODE, "a", new Address("a", 7421), List.of("/data"), List.of());
        ClusterFile file = new ClusterFile(Optional.empty(), "/opt/it's \"%h\" \\n ${HOME}", List.of(node));
        Path unit = directory.resolve("quern-node.service");
        Files.writeString(unit, new Definition(file, node, "1", manager).unit());

        ProcessBuilder verify = new ProcessBuilder("systemd-analyze", "--" + manager, "verify", unit.toString());
        verify.environment().put("XDG_RUNTIME_DIR", directory.toString());
        verify.environment().put("SYSTEMD_LOG_LEVEL", "debug"); // It then prints the unit as it has read it.
        Process process = verify.redirectErrorStream(true).start();
        String report = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).isZero();
        assertThat(report.lines().map(String::strip).filter(line -> line.startsWith(unit + ":")))
                .as("complaints")
                .isEmpty();
        assertThat(report.lines().map(String::strip))
                .contains(
                        "Command Line: /usr/bin/env bash \"/opt/it's \\\"%h\\\" \\\\n \\$\\${HOME}/hosts/a/node.sh\"");
    }
}
