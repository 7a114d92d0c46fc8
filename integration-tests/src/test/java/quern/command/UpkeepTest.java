package quern.command;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.DirState;
import quern.common.cluster.ClusterStatus.NodeState;
import quern.common.io.FileTrees;
import quern.common.rpc.Address;
import quern.harness.Cluster;
import quern.harness.Daemon;
import quern.harness.Quern;
import quern.harness.Running;

/** What an operator does, and what the store does with no operator. */
class UpkeepTest {
    private static final byte[] CONTENT = Samples.bytes(1, 20 * 65_536);
    private static final int CHUNKS = 20;

    @TempDir
    Path local;

    @Test
    void aLostNodesChunksAreCopiedAgainAndPurgedSpaceComesBack() throws IOException {
        try (Cluster cluster = start("--nodes", 4, "--set", "node-timeout=5s", "--set", "repair-delay=5s")) {
            cluster.put("/file", CONTENT);
            cluster.ok("cp", "/file", "/copy");
            String lost = cluster.holders("/file").getFirst().getFirst();
            Daemon node = cluster.node(lost);
            assertThat(cluster.call("forget", lost).exited(1).err()).contains(lost);

            node.kill();
            FileTrees.delete(node.directory());

            awaitCopies(cluster, 3);
            eventually()
                    .until(() -> cluster.holders("/file").stream()
                            .allMatch(nodes -> nodes.size() == 3 && !nodes.contains(lost)));
            cluster.ok("forget", lost);
            assertThat(cluster.status().nodes()).hasSize(3);

            cluster.ok("rm", "--purge", "/file");
            cluster.ok("replicate", "/copy", 2);
            awaitCopies(cluster, 2);
            assertThat(cluster.ok("cat", "/copy").bytes()).isEqualTo(CONTENT);

            cluster.ok("rm", "/copy");
            cluster.ok("trash", "--empty");
            awaitCopies(cluster, 0);
        }
    }

    @Test
    void fsckFindsDamageRepairsWhatItCanAndNamesWhatItCannot() throws IOException {
        try (Cluster cluster = start()) {
            cluster.put("/file", CONTENT);
            cluster.put("/fragile", CONTENT, "--replicas", 1);
            assertThat(cluster.ok("fsck").out()).contains("80 replicas of 2 files: 0 bad");

            damage(cluster, "/file");
            assertThat(cluster.call("fsck").exited(1).out())
                    .contains("/file: still readable")
                    .doesNotContain("/fragile");
            eventually().until(() -> cluster.call("fsck").out().contains("80 replicas of 2 files: 0 bad"));

            damage(cluster, "/fragile");
            assertThat(cluster.call("get", "/fragile", local.resolve("fragile"))
                            .exited(1)
                            .err())
                    .contains("/fragile");
            assertThat(local).isEmptyDirectory();
            assertThat(cluster.call("fsck").exited(1).out())
                    .contains("/fragile: cannot be read")
                    .doesNotContain("/file");
            cluster.call("status", "--wait", "100ms").exited(1);
            cluster.ok("fsck", "/file");
            assertThat(cluster.ok("cat", "/file").bytes()).isEqualTo(CONTENT);
        }
    }

    @Test
    void aNewNodeIsFilledByRebalanceAndADrainedOneCanBeSwitchedOff() {
        try (Cluster cluster = start("--nodes", 1, "--set", "dir-capacity=2MiB")) {
            cluster.put("/file", CONTENT, "--replicas", 1);
            Daemon first = cluster.nodes().getFirst();
            String id = first.status().id();
            cluster.startMissing("--nodes", 2);

            cluster.ok("rebalance");
            eventually()
                    .untilAsserted(() -> assertThat(Collections.frequency(cluster.holders("/file"), List.of(id)))
                            .isBetween(6, 14));

            cluster.ok("drain", id);
            assertThat(first.status().state()).isEqualTo(NodeState.DRAINED);
            first.kill();
            assertThat(cluster.ok("cat", "/file").bytes()).isEqualTo(CONTENT);

            cluster.startMissing();
            cluster.ok("undrain", id);
            assertThat(first.status().state()).isEqualTo(NodeState.LIVE);
        }
    }

    @Test
    void anEmptyDiskIsFilledOnlyOnceTheOperatorAdoptsIt() throws IOException {
        try (Cluster cluster = start("--nodes", 2, "--disks", 2, "--set", "replicas=2")) {
            cluster.put("/file", CONTENT);
            Daemon node = cluster.nodes().getFirst();
            Path disk = node.directory().resolve("disk2");
            node.kill();
            FileTrees.delete(disk);
            Files.createDirectory(disk);

            cluster.startMissing();

            assertThat(node.status().dirs())
                    .extracting(ClusterStatus.Dir::state)
                    .containsExactly(DirState.ONLINE, DirState.OFFLINE);
            awaitCopies(cluster, 2);
            assertThat(disk).isEmptyDirectory();

            Files.createFile(disk.resolve("adopt"));
            eventually().until(() -> node.status().dirs().stream().allMatch(dir -> dir.state() == DirState.ONLINE));
            cluster.put("/more", CONTENT);
            assertThat(replicas(disk)).isNotEmpty();
        }
    }

    @Test
    void aMasterThatLostItsDiskComesBackFromABackup() throws IOException {
        try (Cluster cluster = start("--nodes", 2, "--set", "replicas=2", "--set", "backup-interval=300ms")) {
            cluster.put("/before", CONTENT);
            Path backup = local.resolve("backup");
            cluster.ok("backup", backup);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                    .isEqualTo("rw-------");
            cluster.call("backup", backup).exited(1);
            cluster.put("/after", CONTENT);
            eventually()
                    .until(() -> newestAutomaticBackup(cluster)
                            .filter(automatic -> lists(automatic, "after"))
                            .isPresent());
            Path automatic = Files.copy(newestAutomaticBackup(cluster).orElseThrow(), local.resolve("automatic"));
            cluster.master().kill();
            FileTrees.delete(cluster.master().directory());

            try (Running _ = cluster.spawn(
                    "master",
                    "--dir",
                    cluster.master().directory(),
                    "--from-backup",
                    automatic,
                    "--listen",
                    cluster.master().address())) {
                cluster.ok("status", "--wait", "1m");
                assertThat(cluster.ok("cluster", "start").err()).startsWith("Already running");
                assertThat(cluster.ok("cat", "/after").bytes()).isEqualTo(CONTENT);
            }

            try (Running _ = restore(cluster, backup, cluster.master().address())) {
                cluster.ok("status", "--wait", "1m");
                assertThat(cluster.ok("ls", "/").lines()).containsExactly("before");
                eventually()
                        .until(() ->
                                cluster.status().nodes().stream().allMatch(node -> node.state() == NodeState.LIVE));
                assertThat(cluster.ok("status").out()).contains("accept-metadata");
                assertThat(replicas(cluster.home().directory())).hasSize(4 * CHUNKS);

                cluster.ok("accept-metadata");

                awaitCopies(cluster, 2);
                assertThat(cluster.ok("cat", "/before").bytes()).isEqualTo(CONTENT);
            }
        }
    }

    @Test
    void restoringReplacesNoFileOfTheUsers() throws IOException {
        Path backup = local.resolve("backup");
        Cluster.shared().ok("backup", backup);
        Path secret = Files.writeString(local.resolve("secret"), "the one copy of the secret of another cluster");
        Path directory = local.resolve("restored");
        Path source = Files.createFile(
                Files.createDirectories(directory.resolve("native/src")).resolve("main.c"));

        Quern apart = new Quern(local.resolve("home"));
        assertThat(apart.exec("master", "--dir", directory, "--from-backup", backup, "--secret-file", secret)
                        .exited(1)
                        .err())
                .contains("holds another secret");
        assertThat(secret).content().contains("another cluster");
        assertThat(directory.resolve("secret"))
                .hasSameTextualContentAs(Cluster.shared().home().secretFile());
        assertThat(source).exists();
    }

    private Running restore(Quern quern, Path backup, Address address) throws IOException {
        return quern.spawn(
                "master",
                "--dir",
                Files.createTempDirectory(local, "master"),
                "--from-backup",
                backup,
                "--listen",
                address);
    }

    /** Whether a master restored from the backup, apart from the cluster, has this name in its root. */
    private boolean lists(Path backup, String name) {
        try {
            Quern apart = new Quern(Files.createTempDirectory(local, "home"));
            try (Running master = restore(apart, backup, Address.loopback(0))) {
                eventually().until(() -> apart.home().hasCluster() || !master.isAlive());
                return apart.call("ls", "/").lines().contains(name);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Path> newestAutomaticBackup(Cluster cluster) {
        return files(cluster.nodes().getFirst().directory(), "glob:**/backups/[!.]*").stream()
                .max(Comparator.naturalOrder());
    }

    private static Cluster start(Object... options) {
        return Cluster.start(
                Stream.concat(Stream.of("--set", "chunk-size=64KiB", "--set", "heartbeat=100ms"), Stream.of(options))
                        .toArray());
    }

    /** Waits until the disks hold this many copies of the content, and nothing else. */
    private static void awaitCopies(Cluster cluster, int copies) {
        eventually()
                .untilAsserted(
                        () -> assertThat(replicas(cluster.home().directory())).hasSize(copies * CHUNKS));
    }

    /** Flips a byte of data in one replica of the file's first chunk. */
    private static void damage(Cluster cluster, String path) throws IOException {
        String chunk = cluster.ok("stat", path, "--json")
                .json()
                .path("chunks")
                .path(0)
                .path("id")
                .asString();
        Path replica = files(cluster.home().directory(), "glob:**/" + chunk + "*.chunk")
                .getFirst();
        byte[] bytes = Files.readAllBytes(replica);
        bytes[bytes.length / 2] ^= 1;
        Files.write(replica, bytes);
    }

    private static List<Path> replicas(Path directory) {
        return files(directory, "glob:**/chunks/*.chunk");
    }

    /** Files may vanish during the walk. */
    private static List<Path> files(Path directory, String pattern) {
        return eventually()
                .ignoreException(UncheckedIOException.class)
                .until(
                        () -> {
                            try (Stream<Path> paths = Files.walk(directory)) {
                                return paths.filter(directory.getFileSystem().getPathMatcher(pattern)::matches)
                                        .toList();
                            }
                        },
                        _ -> true);
    }
}
