package quern.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.harness.Waiting.patiently;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.cluster.ClusterStatus;
import quern.common.json.Json;
import quern.common.rpc.Secret;
import quern.harness.Host;
import quern.harness.Hosts;
import quern.harness.Quern;
import quern.harness.Result;
import quern.harness.Running;

/** A master, nodes and a laptop on hosts of their own, with no DNS, the default ports, and as few flags as will do. */
class AcrossHostsTest {
    private static final String MASTER = "10.77.0.1:7420";

    /** On a network that at first only the master shares. */
    private static final String SIDE = "192.168.7.3";

    private static final String TEXT = "words for nobody else to read\n".repeat(20_000);

    @TempDir
    Path root;

    @Test
    void allIsEncryptedAndBadAddressesAreFlagged() throws IOException {
        assumeTrue(Hosts.areAvailable(), "Namespaces need root and iproute2");
        Secret.generate().write(root.resolve("secret"));
        Secret.generate().write(root.resolve("other-secret"));
        try (Hosts hosts = new Hosts()) {
            Host master = hosts.add("master");
            Host first = hosts.add("first");
            Host second = hosts.add("second");
            Host laptop = hosts.add("laptop");
            Path capture = root.resolve("capture");
            hosts.capture(capture);
            first.run("ip", "address", "add", "192.168.9.9/32", "dev", "lo").ok(); // Comes first, and leads nowhere.
            Running leader = start(master, "master", "--listen", "0.0.0.0");
            Running firstNode = start(first, "node", "--master", MASTER, "--listen", "0.0.0.0");
            awaitLog(leader, "listens on");
            awaitLog(firstNode, "joined");

            assertThat(run(laptop, "connect", MASTER, "--secret-file", root.resolve("other-secret"))
                            .exited(1)
                            .err())
                    .contains(MASTER, "another cluster's secret");
            run(laptop, "connect", MASTER, "--secret-file", root.resolve("secret"))
                    .ok();
            run(laptop, "put", Files.writeString(root.resolve("text"), TEXT), "/text")
                    .ok();
            await().until(() -> Files.size(capture) > TEXT.length());
            assertThat(Files.readString(capture, ISO_8859_1)).doesNotContain("nobody else", "QUERN");
            assertThat(answerToPlainGreeting(master, "127.0.0.1")).isEqualTo("QUERN\1");
            assertThat(answerToPlainGreeting(laptop, master.address())).isEqualTo("QUERN\0");

            second.run("ip", "address", "add", SIDE, "dev", "eth0").ok();
            master.run("ip", "route", "add", SIDE, "dev", "eth0").ok();
            Running secondNode = start(second, "node", "--master", MASTER, "--listen", "0.0.0.0", "--advertise", SIDE);
            awaitLog(secondNode, "advertises " + SIDE + ":7421, where node ");
            first.run("ip", "route", "add", SIDE, "dev", "eth0").ok();
            Running hidden = start(laptop, "node", "--master", MASTER);
            awaitLog(hidden, "advertises 127.0.0.1:7421, which no other machine can reach");
            assertThat(run(laptop, "cat", "/text").ok().out()).isEqualTo(TEXT);
            awaitLog(secondNode, "Others reach " + SIDE + ":7421 now");

            ClusterStatus status =
                    Json.MAPPER.readValue(run(laptop, "status", "--json").ok().bytes(), ClusterStatus.class);
            assertThat(status.masters().getFirst().address()).hasToString(MASTER);
            assertThat(status.nodes())
                    .map(node -> node.address().toString())
                    .containsExactlyInAnyOrder("10.77.0.2:7421", SIDE + ":7421", "127.0.0.1:7421");
            assertThat(status.warnings()).singleElement().asString().contains("advertises 127.0.0.1:7421");
        }
    }

    @Test
    void loopbackLoadsNoTls() throws IOException {
        Path loaded = root.resolve("loaded");
        ProcessBuilder job = new Quern(root.resolve("home"))
                .process(
                        "run", "wordcount", Files.writeString(root.resolve("in"), "a"), root.resolve("out"), "--local");
        job.environment().put("QUERN_JAVA_OPTIONS", "-Xlog:class+load:file=" + loaded);
        job.environment().put("QUERN_NO_AOT", "1"); // The cache loads classes that nothing uses.
        Running.start(job).finish().ok();
        assertThat(Files.readString(loaded)).contains("quern.common.rpc.Doorway");
        assertThat(Files.readAllLines(loaded).stream().filter(line -> line.contains("io.netty.handler.ssl")))
                .isEmpty();
    }

    private Running start(Host host, Object... words) {
        List<Object> common = List.of("--dir", root.resolve(host + "-data"), "--secret-file", root.resolve("secret"));
        return host.quern(
                root.resolve(host.name()),
                Stream.concat(Stream.of(words), common.stream()).toArray());
    }

    private Result run(Host host, Object... words) {
        return host.quern(root.resolve(host.name()), words).finish();
    }

    private static String answerToPlainGreeting(Host from, String master) {
        String greet = "exec 3<>/dev/tcp/$0/7420; printf 'QUERN\\001sixteen more....' >&3; head -c 6 <&3";
        return from.run("bash", "-c", greet, master).ok().out();
    }

    private static void awaitLog(Running daemon, String words) {
        patiently().until(() -> !daemon.isAlive() || daemon.err().contains(words));
        assertThat(daemon.err()).contains(words);
    }
}
