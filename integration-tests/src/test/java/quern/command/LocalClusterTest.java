package quern.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import quern.common.cluster.ClusterStatus;
import quern.common.rpc.Address;
import quern.harness.Cluster;
import quern.harness.Daemon;
import quern.shell.cluster.Processes;

class LocalClusterTest {
    @Test
    void everythingIsThereAfterEveryProcessIsKilled() {
        try (Cluster cluster = Cluster.start("--set", "replicas=2", "--set", "chunk-size=64KiB")) {
            String text = Oracle.SORT.input(1, 10_000);
            cluster.put("/a/text", text);
            cluster.ok("run", "sort", "/a/text", "/sorted");
            cluster.ok("mv", "/a", "/b");
            cluster.put("/removed", "in the trash");
            cluster.ok("rm", "/removed");
            String listing = cluster.ok("ls", "-lR", "/").out();
            ClusterStatus before = cluster.status();

            cluster.killAll();
            cluster.exec("cluster", "start").ok();

            assertThat(cluster.ok("ls", "-lR", "/").out()).isEqualTo(listing);
            assertThat(cluster.ok("cat", "/b/text").out()).isEqualTo(text);
            Oracle.SORT.check(text, cluster.ok("cat", "/sorted").out());
            cluster.ok("restore", "/removed");
            assertThat(identities(cluster.status())).isEqualTo(identities(before));
            cluster.put("/later", text);
            assertThat(cluster.holders("/later")).hasSizeGreaterThan(1).allMatch(nodes -> nodes.size() == 2);
        }
    }

    @Test
    void startStartsOnlyWhatIsDownAndStopLeavesNoProcess() throws IOException {
        try (Cluster cluster = Cluster.start("--nodes", 2)) {
            Daemon survivor = cluster.nodes().getFirst();
            Daemon victim = cluster.nodes().getLast();
            ProcessHandle surviving = survivor.process().orElseThrow();
            victim.kill();

            cluster.startMissing();

            assertThat(survivor.process()).contains(surviving);
            assertThat(victim.status().pid())
                    .isEqualTo(victim.process().orElseThrow().pid());
            cluster.put("/in", "a b\n");
            cluster.ok("run", "wordcount", "/in", "/out");
            List<ProcessHandle> all = Stream.of(cluster.master(), survivor, victim)
                    .map(daemon -> daemon.process().orElseThrow())
                    .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                    .toList();

            cluster.ok("cluster", "stop");

            assertThat(all).hasSizeGreaterThan(3).allMatch(Processes::hasEnded);
            try (ServerSocket _ =
                    new ServerSocket(cluster.master().address().port(), 1, InetAddress.getLoopbackAddress())) {
                cluster.startMissing();
                assertThat(cluster.ok("cat", "/out").out()).isEqualTo("a\t1\nb\t1\n");
            }
        }
    }

    private static Map<String, Address> identities(ClusterStatus status) {
        return status.nodes().stream().collect(Collectors.toMap(ClusterStatus.Node::id, ClusterStatus.Node::address));
    }
}
