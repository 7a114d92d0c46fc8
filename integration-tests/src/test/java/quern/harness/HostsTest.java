package quern.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.harness.Waiting.eventually;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.shell.cluster.Processes;

/** Tests of partitions prove nothing unless a cut cuts. */
class HostsTest {
    @Test
    void cutsHealsCapturesAndLeavesNothing(@TempDir Path directory) {
        assumeTrue(Hosts.areAvailable(), "Namespaces need root and iproute2");
        List<ProcessHandle> left;
        try (Hosts hosts = new Hosts()) {
            Host a = hosts.add("a");
            Host b = hosts.add("b");
            Host c = hosts.add("c");
            Path capture = directory.resolve("capture");
            hosts.capture(capture);
            a.run("bash", "-c", "echo plain words >/dev/udp/$0/9", b.address()).ok();
            await().until(() -> Files.readString(capture, ISO_8859_1).contains("plain words"));

            hosts.cut(a, b);
            assertThat(List.of(reaches(a, b), reaches(a, c))).containsExactly(false, true);
            hosts.heal(a, b);
            hosts.cut(c);
            assertThat(List.of(reaches(a, b), reaches(a, c))).containsExactly(true, false);
            hosts.heal(c);
            assertThat(reaches(a, c)).isTrue();

            a.spawn("sleep", 600);
            a.run("sh", "-c", "setsid sleep 600 >/dev/null 2>&1 &").ok();
            left = await().until(a::processes, processes -> processes.size() == 2);
        }
        await().until(() -> left.stream().allMatch(Processes::hasEnded));
    }

    /** Nothing listens there, so a refusal is an answer. */
    private static boolean reaches(Host from, Host to) {
        return from.run("bash", "-c", "timeout 1.5 bash -c 'echo >/dev/tcp/$0/9' $0", to.address())
                .err()
                .contains("refused");
    }

    @Test
    void whatWasFrozenAndThawedEndsAsUsual() {
        assumeTrue(Hosts.areAvailable(), "Network namespaces need root.");
        try (Hosts hosts = new Hosts()) {
            Host host = hosts.add("a");
            Running cat = host.spawn("cat");
            eventually().until(() -> !host.processes().isEmpty());
            Path waiter = Path.of("/proc/"
                    + host.processes().getFirst().parent().orElseThrow().pid() + "/status");
            host.signalAll("STOP");
            eventually().until(() -> Files.readString(waiter).contains("(stopped)"));

            host.signalAll("CONT");

            assertThat(cat.finish().status()).isZero();
        }
    }
}
