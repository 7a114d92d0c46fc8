package quern.faults.masters;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.client.QuernClient;
import quern.common.cluster.ClusterStatus;
import quern.harness.Cluster;
import quern.harness.Daemon;
import quern.harness.Quern;

class GrowingTest {
    @TempDir
    Path laptopHome;

    @Test
    void aLocalClusterGrowsToThreeMastersAndOutlivesItsFirst() throws IOException {
        try (Cluster cluster = Cluster.start("--nodes", 1);
                QuernClient client = QuernClient.connect(
                        cluster.master().address().toString(), cluster.home().secretFile())) {
            cluster.put("/in", "a b a\n");
            cluster.ok("run", "wordcount", "/in", "/before");
            ProcessHandle node = cluster.nodes().getFirst().process().orElseThrow();
            assertThat(cluster.call("cluster", "start", "--masters", 2)
                            .exited(2)
                            .err())
                    .contains("1 master or 3");

            cluster.startMissing("--masters", 3);

            assertRunning(cluster);
            assertThat(client.files().readString("/in")).isEqualTo("a b a\n");
            Quern laptop = new Quern(laptopHome);
            laptop.ok(
                    "connect",
                    cluster.master().address(),
                    "--secret-file",
                    cluster.home().secretFile());
            List<ProcessHandle> survivors =
                    cluster.masters().stream().skip(1).map(GrowingTest::process).toList();

            cluster.master().kill();

            // The client, the node and its warm runner all began with the first master alone.
            client.files().writeString("/more", "b c\n");
            laptop.ok("run", "wordcount", "/in", "/more", "/after");
            assertThat(laptop.ok("cat", "/after").lines()).containsExactlyInAnyOrder("a\t2", "b\t2", "c\t1");
            assertThat(laptop.ok("status").out())
                    .containsPattern(cluster.master().address() + " +down")
                    .containsPattern(cluster.leader().address() + " +leader");

            cluster.startMissing();

            assertRunning(cluster);
            assertThat(cluster.masters().stream().map(GrowingTest::process)).containsAll(survivors);
            assertThat(cluster.nodes().getFirst().process()).contains(node);
            assertThat(cluster.call("cluster", "start", "--masters", 1)
                            .exited(1)
                            .err())
                    .contains("has 3 masters");
        }
    }

    private static void assertRunning(Cluster cluster) {
        List<ClusterStatus.Master> masters = cluster.status().masters();
        assertThat(masters).filteredOn(ClusterStatus.Master::leader).hasSize(1);
        assertThat(masters.stream().map(master -> master.address() + " " + master.pid() + " " + master.dir()))
                .hasSize(3)
                .containsExactlyInAnyOrderElementsOf(cluster.masters().stream()
                        .map(master -> master.address() + " " + process(master).pid() + " " + master.directory())
                        .toList());
    }

    private static ProcessHandle process(Daemon daemon) {
        return daemon.process().orElseThrow();
    }
}
