package quern.deploy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.harness.Waiting.patiently;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.NodeState;
import quern.common.io.FileTrees;
import quern.common.json.Json;
import quern.harness.Bundle;
import quern.harness.Hosts;
import quern.harness.Result;
import quern.harness.Running;
import tools.jackson.databind.JsonNode;

/** The life of one cluster, deployed through real sshds as a user who is not root. Each step builds on the last. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DeployTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String ODD = " it's \"é\" $(cd; touch pwned); `id` \\n %i *";
    private static final String INSTALL = "/srv/own/install" + ODD;
    private static final String DATA = "/srv/own/data" + ODD;
    private static final String WORDS = "confidential-ledger-entry";
    private static final String TEXT = IntStream.range(0, 16_000)
            .mapToObj(i -> WORDS + "-%06d\n".formatted(i))
            .collect(joining());

    private final List<String> nodes = new ArrayList<>(List.of("a", "b", "c", "d"));
    private List<String> masters = List.of("a");
    private Site site;
    private Path capture;
    private Bundle bundle;
    private String secret;

    private boolean failed;

    @RegisterExtension
    final AfterEachCallback noteFailure =
            step -> failed |= step.getExecutionException().isPresent();

    @BeforeEach
    void needsTheStepsBefore() {
        assumeFalse(failed, "An earlier step has failed");
    }

    @BeforeAll
    void startServers(@TempDir Path directory) throws IOException {
        assumeTrue(
                Hosts.areAvailable() && (System.getenv("CI") != null || Files.exists(Path.of("/usr/sbin/sshd"))),
                "Needs root, iproute2, tcpdump and OpenSSH");
        bundle = Bundle.get();
        site = new Site(directory);
        for (String name : nodes) {
            site.addServer(name);
        }
        capture = directory.resolve("capture");
        site.hosts.capture(capture, "not tcp port 22");
    }

    @AfterAll
    void stopServers() throws IOException {
        if (site != null) {
            site.close();
        }
    }

    @Test
    @Order(1)
    void namesEveryObstacleAndChangesNothing() throws IOException {
        site.alias("gone", site.laptop.address());
        site.ssh("c", "cd /srv/own && mkdir -p thesis/work && echo mine >thesis/work/draft")
                .finish()
                .ok();
        site.ssh("c", "mkdir -p /srv/own/diary/journal").finish().ok();
        site.ssh("d", "cd /srv/own && mkdir disk && ln -s disk link").finish().ok();
        List<String> before = allFiles();
        Path bad = site.write("bad.toml", """
                user = "quern"
                install_dir = "/srv/own/quern"
                master = [
                  { host = "a", dir = "/srv/own/master" },
                  { host = "b", dir = "/srv/own/master" },
                  { host = "c", dir = "/srv/own/diary" },
                ]
                node = [
                  { host = "b", dirs = ["/srv/locked/data"] },
                  { host = "c", dirs = ["/srv/own/thesis"] },
                  { host = "d", dirs = ["/srv/own/disk", "/srv/own/link/below"] },
                  { host = "gone", dirs = ["/srv/own/data"] },
                ]
                """);
        assertThat(site.quern("deploy", bad).exited(1).err())
                .contains("Nothing was changed.", "gone: Cannot log in", "Connection refused")
                .contains("b: quern cannot write /srv/locked/data", "c: /srv/own/thesis holds files")
                .contains("c: /srv/own/diary holds files", "d: /srv/own/disk/below overlaps /srv/own/disk")
                .doesNotContain("  a: ");

        assertThat(deploy("--dry-run").ok().lines())
                .contains("d: install " + bundle.version(), "a: start the master, and start the node");
        assertThat(allFiles()).isEqualTo(before);
        assertThat(site.home()).doesNotExist();
    }

    @Test
    @Order(2)
    void deploysFourHostsInTwoRacks() throws IOException {
        Result deployed = deploy().ok();
        assertThat(deployed.err()).contains("deploy starts the processes itself", "Ready: 1 master and 4 nodes");
        assertThat(site.status().nodes())
                .allSatisfy(node -> assertThat(node.state()).isEqualTo(NodeState.LIVE))
                .allSatisfy(node -> assertThat(node.dirs().getFirst().path()).isEqualTo(DATA))
                .extracting(ClusterStatus.Node::rack)
                .containsExactlyInAnyOrder("left", "left", "right", "right");

        site.quern("put", site.write("ledger", TEXT), "/ledger", "--chunk-size", "64KiB")
                .ok();

        secret = Files.readString(site.home().resolve("secret")).strip();
        // Without its file this would start a local cluster, with a secret of its own.
        assertThat(site.ssh("d", "/srv/own/install*/bin/quern cluster start")
                        .finish()
                        .exited(1)
                        .err())
                .contains("belongs to a deployed cluster");
        Path copy = site.file("d", INSTALL + "/home/secret");
        assertThat(copy).hasContent(secret);
        assertThat(Files.getPosixFilePermissions(copy)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Files.getAttribute(site.file("d", DATA + "/node.json"), "unix:uid"))
                .isEqualTo(Site.UID);
        String processes = site.server("a")
                .run("sh", "-c", "cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ")
                .out();
        assertThat(processes + deployed.err()).contains("--secret-file").doesNotContain(secret);
    }

    @Test
    @Order(3)
    void aJobFromTheMastersShellOutlivesAHostThatIsCutOff() throws IOException {
        Files.createSymbolicLink(site.file("a", "/srv/home/quern"), Path.of(INSTALL, "bin/quern"));
        Running shell = site.ssh("a", "./quern shell");
        shell.in()
                .write(("stream /ledger /cut --split-size 64KiB --reducer cat --json --mapper '" + gated("cut") + "'\n")
                        .getBytes(UTF_8));
        shell.in().close();
        awaitTask("d", "cut");
        String lost = nodesByHost().get("d").id();
        site.hosts.cut(site.server("d"));
        open("cut");
        JsonNode job = shell.finish().ok().json();
        assertThat(job.path("attempts").valueStream())
                .filteredOn(attempt -> attempt.path("node").asString().equals(lost))
                .isNotEmpty()
                .noneMatch(attempt -> attempt.path("state").asString().equals("succeeded"));
        site.hosts.heal(site.server("d"));
        assertThat(site.quern("cat", "/cut").ok().out()).isEqualTo(TEXT);
    }

    @Test
    @Order(4)
    void aLaptopWithoutTheSecretAddsAHostAndDisturbsNoOther() throws IOException {
        Map<String, ClusterStatus.Node> before = nodesByHost();
        FileTrees.delete(site.home().resolve("address"));
        Files.writeString(site.home().resolve("secret"), "the secret of some other cluster altogether\n");
        site.addServer("e");
        nodes.add("e");
        assertThat(deploy().ok().err()).contains("e: start the node").doesNotContain("a: ", "d: ");
        assertThat(site.home().resolve("secret")).hasContent(secret);
        Map<String, ClusterStatus.Node> after = nodesByHost();
        assertThat(after.get("e").state()).isEqualTo(NodeState.LIVE);
        before.forEach((host, node) -> assertThat(after.get(host).pid()).isEqualTo(node.pid()));
        assertThat(deploy("--dry-run").ok().out()).startsWith("Nothing to change");
    }

    @Test
    @Order(5)
    void anUpgradeStopsAtASickHostAndGoesOnWhileAJobRuns() throws IOException {
        bundle = bundle.withVersion("0.2.0");
        String launcher = Files.readString(bundle.launcher());
        Files.delete(bundle.launcher());
        Files.writeString(
                bundle.launcher(),
                launcher.replaceFirst(
                        "\n", "\n[[ \\$1 != node || ! -e /srv/sick ]] || { echo Out of sorts. >&2; exit 1; }\n"));
        Files.setPosixFilePermissions(bundle.launcher(), PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(bundle.directory().resolve("payroll.csv"), "left in the bundle's folder");
        Files.createFile(site.file("b", "/srv/sick"));
        String job = site.quern(
                        "stream",
                        "/ledger",
                        "/upgraded",
                        "--mapper",
                        gated("upgrade"),
                        "--reducer",
                        "cat",
                        "--split-size",
                        "64KiB",
                        "--detach")
                .ok()
                .out()
                .strip();
        awaitTask("b", "upgrade");
        Map<String, ClusterStatus.Node> before = nodesByHost();

        assertThat(deploy().exited(1).err())
                .containsSubsequence("a: the metadata is backed up", "a: upgrade the master", "b: upgrade the node")
                .contains("Out of sorts.", "Stopped at b, leaving 3 hosts as before.");
        Map<String, ClusterStatus.Node> halfway = nodesByHost();
        assertThat(halfway.get("a").version()).isEqualTo(bundle.version());
        assertThat(List.of("c", "d", "e"))
                .allSatisfy(host -> assertThat(halfway.get(host).pid())
                        .isEqualTo(before.get(host).pid()));

        Files.delete(site.file("b", "/srv/sick"));
        assertThat(deploy().ok().err()).doesNotContain("a: ", "install 0.2.0");
        assertThat(site.status().nodes()).hasSize(5).allSatisfy(node -> {
            assertThat(node.version()).isEqualTo(bundle.version());
            assertThat(node.state()).isEqualTo(NodeState.LIVE);
        });
        assertThat(site.file("e", INSTALL + "/current/VERSION")).hasContent(bundle.version());
        assertThat(site.file("e", INSTALL + "/current/payroll.csv")).doesNotExist();
        open("upgrade");
        site.quern("wait", job).ok();
        assertThat(site.quern("cat", "/upgraded").ok().out()).isEqualTo(TEXT);
    }

    @Test
    @Order(6)
    void theBridgeSawNoneOfTheFile() throws IOException {
        // Packets are written in order, so once this one is there, all before it are.
        String control = "sent-in-the-clear";
        site.laptop
                .run(
                        "bash",
                        "-c",
                        "echo $0 >/dev/udp/$1/9",
                        control,
                        site.server("a").address())
                .ok();
        String seen = patiently().until(() -> Files.readString(capture, ISO_8859_1), text -> text.contains(control));
        assertThat(seen.length()).as("bytes captured").isGreaterThan(5 * TEXT.length());
        assertThat(Stream.of(WORDS, "/ledger", secret).filter(seen::contains)).isEmpty();
        assertThat(allFiles()).noneMatch(path -> path.endsWith("/pwned"));
    }

    @Test
    @Order(7)
    @Tag("soak")
    void stopsAndStartsAndRestoresALostMaster() throws IOException {
        Path backup = site.home().resolve("kept.backup");
        site.quern("backup", backup).ok();
        site.quern("cluster", "stop", file()).ok();
        assertThat(nodes)
                .allSatisfy(host -> patiently()
                        .until(() -> site.server(host).processes().stream()
                                .noneMatch(process ->
                                        process.info().command().orElse("").endsWith("/java"))));

        FileTrees.delete(site.file("a", "/srv/own/master"));
        // This is what its unit runs at a boot.
        assertThat(site.ssh("a", "/srv/own/install*/hosts/*/master.sh")
                        .finish()
                        .exited(1)
                        .err())
                .contains("The metadata is gone from /srv/own/master.");
        assertThat(deploy().exited(1).err()).contains("Nothing was changed.", "--from-backup");
        deploy("--from-backup", backup).ok();
        assertThat(allFiles()).noneMatch(path -> path.endsWith("/master.restore") || path.endsWith("/master.new"));

        site.quern("cluster", "stop", file(), "--host", "a").ok();
        site.quern("cluster", "start", file()).ok();
        assertThat(site.quern("cat", "/ledger").ok().out()).isEqualTo(TEXT);
    }

    @Test
    @Order(8)
    @Tag("soak")
    void growsToThreeMastersAndReplacesADeadOne() throws IOException {
        masters = List.of("a", "b", "c");
        nodes.retainAll(List.of("d"));
        assertThat(deploy().ok().err())
                .contains("a: the metadata is backed up", "d: restart the node with new options")
                .contains(site.server("b").address() + ":7421 is not in the file, and was left alone");
        site.quern("mkdir", "/with-three").ok();

        site.server("a").killAll();
        masters = List.of("b", "c", "d");
        deploy().ok();
        assertThat(site.status().masters())
                .extracting(master -> master.address().host())
                .containsExactlyInAnyOrderElementsOf(masters.stream()
                        .map(host -> site.server(host).address())
                        .toList());
        assertThat(site.quern("ls", "/").ok().out()).contains("with-three", "ledger");

        masters = List.of("b");
        assertThat(deploy().exited(1).err()).contains("cannot become one");
    }

    private Result deploy(Object... options) throws IOException {
        Stream<Object> command = Stream.of("deploy", file(), "--wait", PATIENCE.toSeconds() + "s");
        return site.quern(bundle, Stream.concat(command, Stream.of(options)).toArray());
    }

    /** The file as an editor on Windows saves it. */
    private Path file() throws IOException {
        StringBuilder toml = new StringBuilder("\uFEFFuser = \"quern\"\ninstall_dir = " + quoted(INSTALL) + "\n");
        masters.forEach(host -> toml.append("[[master]]\nhost = \"%s\"\ndir = \"/srv/own/master\"\n".formatted(host)));
        for (String host : nodes) {
            String rack = host.compareTo("c") < 0 ? "left" : "right";
            toml.append("[[node]]\nhost = \"%s\"\ndirs = [%s]\nrack = \"%s\"\n".formatted(host, quoted(DATA), rack));
        }
        toml.append("[settings]\nslots = 1\nidle-runners = 0\nnode-timeout = \"5s\"\ntask-timeout = \"10m\"\n");
        return site.write("cluster.toml", toml.toString().replace("\n", "\r\n"));
    }

    private static String quoted(String text) {
        return Json.MAPPER.writeValueAsString(text);
    }

    /** A mapper that says on its host that it runs, and waits there to be let go on. */
    private static String gated(String gate) {
        return "touch /srv/own/%1$s.waiting; until [ -e /srv/%1$s.open ]; do sleep 0.3; done; cat".formatted(gate);
    }

    private void awaitTask(String host, String gate) {
        patiently().until(() -> Files.exists(site.file(host, "/srv/own/" + gate + ".waiting")));
    }

    private void open(String gate) throws IOException {
        for (String host : nodes) {
            Files.createFile(site.file(host, "/srv/" + gate + ".open"));
        }
    }

    private Map<String, ClusterStatus.Node> nodesByHost() {
        Map<String, String> names =
                nodes.stream().collect(toMap(host -> site.server(host).address(), host -> host));
        return site.status().nodes().stream()
                .collect(toMap(node -> names.get(node.address().host()), node -> node));
    }

    private List<String> allFiles() {
        List<Object> find = new ArrayList<>(List.of("find"));
        nodes.forEach(host -> find.add(site.file(host, "/srv")));
        return Running.start(find).finish().lines().stream().sorted().toList();
    }
}
