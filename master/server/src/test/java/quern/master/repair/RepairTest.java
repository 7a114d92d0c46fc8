package quern.master.repair;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.master.sim.Refusals.assertRefused;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.NodeState;
import quern.common.cluster.NodeRef;
import quern.common.cluster.OperatorProtocol.Drain;
import quern.common.cluster.OperatorProtocol.Forget;
import quern.common.cluster.OperatorProtocol.ListRepairs;
import quern.common.cluster.OperatorProtocol.Rebalance;
import quern.common.cluster.OperatorProtocol.Remaining;
import quern.common.cluster.OperatorProtocol.Repairs;
import quern.common.error.ErrorCode;
import quern.common.rpc.Address;
import quern.common.rpc.Request;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol.Open;
import quern.common.store.FileProtocol.SetReplicas;
import quern.common.store.LocatedFile;
import quern.common.store.NodeProtocol.Join;
import quern.common.store.NodeProtocol.ReportBadReplica;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenFile;
import quern.master.sim.SimChunkServer;
import quern.master.sim.SimCluster;
import quern.master.sim.Timeline;

class RepairTest {
    private static final int MIB = 1 << 20;

    private final SimCluster cluster = new SimCluster(1, Settings.DEFAULTS).withNodes(6, 2);
    private final Timeline timeline = cluster.timeline();

    @Test
    void aQuickRestartOfANodeOrTheMasterCopiesNothing() {
        cluster.put("/f", 3, 20, MIB);
        cluster.node("n0").kill();
        timeline.runFor(5000);
        cluster.restartMaster();
        timeline.runFor(30_000);
        cluster.node("n0").start();
        timeline.runFor(120_000);
        assertThat(cluster.clonesOrdered()).isEmpty();
    }

    @Test
    void repairsAreListedWhileTheyAreUnderWay() {
        cluster.put("/f", 3, 20, MIB);
        int held = cluster.node("n0").chunks().size();
        cluster.node("n0").kill();

        long mostAtOnce = 0;
        for (int step = 0; step < 600; step++) {
            timeline.runFor(100);
            Repairs repairs = cluster.call(new ListRepairs());
            assertThat(repairs.copying())
                    .doesNotContainKey("n0")
                    .allSatisfy((_, copies) -> assertThat(copies.bytes()).isEqualTo(copies.chunks() * MIB));
            mostAtOnce = Math.max(
                    mostAtOnce,
                    repairs.copying().values().stream()
                            .mapToLong(Remaining::chunks)
                            .sum());
        }

        assertThat(mostAtOnce).isEqualTo(held);
        assertThat(cluster.call(new ListRepairs())).isEqualTo(new Repairs(0, Map.of()));
    }

    @Test
    void aFrozenMasterBlamesNeitherNodesNorWriters() {
        WrittenFile file = cluster.upload(1, "", 3, 5, MIB);
        cluster.master().pause(200_000);
        cluster.call(new Publish(new Written(1, List.of(file)), "/f", Mode.CREATE));
        timeline.runFor(60_000);
        assertThat(cluster.clonesOrdered()).isEmpty();
    }

    @Test
    void aLostNodeIsMadeUpForWithinAMinuteAndTrimmedWhenItReturns() {
        cluster.put("/f", 3, 20, MIB);
        int held = cluster.node("n0").chunks().size();
        cluster.node("n0").kill();
        timeline.runFor(10);
        assertThat(cluster.status().chunks()).isEqualTo(new ClusterStatus.Chunks(20, held, 0));
        timeline.runFor(59_000);
        assertThat(cluster.status().chunks()).isEqualTo(new ClusterStatus.Chunks(20, 0, 0));
        assertThat(cluster.clonesOrdered()).hasSize(held);
        cluster.node("n0").start();
        timeline.runFor(5000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(60);
    }

    @Test
    void aLastCopyGoesFirstAndRepairIsThrottled() {
        cluster.put("/bulk", 2, 200, 64 * MIB);
        long endangered = cluster.put("/f", 2, 1, 64 * MIB).getFirst();
        cluster.call(new SetReplicas("/bulk", 3));
        timeline.runFor(1100);
        int perRound = 6 * 4;
        assertThat(cluster.clonesOrdered()).hasSizeBetween(1, perRound);
        cluster.holders(endangered).getFirst().lose(endangered);
        assertThat(timeline.runUntil(() -> cluster.clonesOrdered().contains(endangered), 10_000))
                .isTrue();
        assertThat(cluster.clonesOrdered()).hasSizeLessThan(4 * perRound);
    }

    @Test
    void aChunkDownToOneCopyDoesNotWaitForTheRepairDelay() {
        long chunk = cluster.put("/f", 3, 1, MIB).getFirst();
        cluster.holders(chunk).subList(0, 2).forEach(SimChunkServer::kill);
        timeline.runFor(2000);
        assertThat(cluster.clonesOrdered()).containsExactly(chunk);
    }

    @Test
    void aReplicaThatAReaderFindsBadIsReplacedButALastOneIsKept() {
        long chunk = cluster.put("/f", 3, 1, MIB).getFirst();
        long only = cluster.put("/g", 1, 1, MIB).getFirst();
        timeline.runFor(2000);
        for (long id : List.of(chunk, only)) {
            SimChunkServer holder = cluster.holders(id).getFirst();
            holder.damage(id);
            cluster.call(new ReportBadReplica(id, holder.ref().id()));
        }
        timeline.runFor(10_000);
        assertThat(cluster.holders(chunk)).hasSize(3);
        assertThat(cluster.replicasOnDisk()).isEqualTo(4);
        assertThat(cluster.status().chunks()).isEqualTo(new ClusterStatus.Chunks(2, 0, 1));
    }

    @Test
    void aRestartedMasterMakesReadersAndWritersWaitForItsNodes() {
        cluster.put("/f", 3, 5, MIB);
        cluster.nodes().forEach(node -> node.process().pause(6000));
        cluster.restartMaster();
        CompletableFuture<LocatedFile> read = cluster.send(new Open("/f"));
        assertThat(cluster.holders(cluster.put("/g", 3, 1, MIB).getFirst())).hasSize(3);
        assertThat(timeline.runUntil(read::isDone, 1000)).isTrue();
        assertThat(read.join().chunks())
                .allSatisfy(chunk -> assertThat(chunk.nodes()).isNotEmpty());
    }

    @Test
    void aDrainedNodeCanBeSwitchedOffAndForgotten() {
        cluster.put("/three", 3, 20, MIB);
        cluster.put("/one", 1, 20, MIB);
        repeatUntilDone(new Drain("n0"));
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Forget("n0")));
        cluster.node("n0").kill();
        cluster.restartMaster();
        timeline.runFor(3000);
        assertThat(cluster.status().nodes().getFirst().state()).isEqualTo(NodeState.DRAINED);
        cluster.call(new Forget("host0:1"));
        assertThat(cluster.status().nodes()).hasSize(5);
        assertThat(cluster.status().chunks()).isEqualTo(new ClusterStatus.Chunks(40, 0, 0));
    }

    @Test
    void aDrainThatCannotEndIsRefused() {
        cluster.put("/f", 6, 1, MIB);
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Drain("n0"))).hasMessageContaining("6 replicas");
        assertRefused(ErrorCode.INVALID, () -> cluster.call(new Drain("n"))).hasMessageContaining("n0, n1");
        assertRefused(ErrorCode.NOT_FOUND, () -> cluster.call(new Drain("x")));
        assertThat(cluster.status().nodes()).allMatch(node -> node.state() == NodeState.LIVE);
    }

    @Test
    void rebalancingFillsNewNodesAndKeepsChunksOnTwoRacks() {
        List<Long> chunks = cluster.put("/f", 3, 200, MIB);
        cluster.withNodes(4, 2);
        timeline.runFor(2000);
        repeatUntilDone(new Rebalance());
        timeline.runFor(2000);
        assertThat(cluster.nodes()).allSatisfy(node -> assertThat(node.chunks()).hasSizeBetween(55, 65));
        assertThat(cluster.clonesOrdered()).hasSizeLessThan(260);
        assertThat(chunks)
                .allSatisfy(chunk -> assertThat(cluster.holders(chunk))
                        .hasSize(3)
                        .extracting(node -> node.ref().rack())
                        .contains("rack0", "rack1"));
    }

    @Test
    void aNewNodeInTheDirectoryOfAnAbsentOneIsPointedOut() {
        cluster.node("n0").kill();
        cluster.restartMaster();
        cluster.addNode(new NodeRef("fresh", new Address("host0", 1), "rack0"));
        timeline.runFor(1000);
        assertThat(cluster.status().warnings())
                .singleElement()
                .asString()
                .contains("fresh", "host0:/data", "quern forget n0");
    }

    @Test
    void aNodeWhoseOnlyDiskIsNotMountedIsRefused() {
        cluster.call(joinOnMount("old", "/disk"));
        cluster.restartMaster();
        assertRefused(ErrorCode.REFUSED, () -> cluster.call(joinOnMount("unmounted", "/")))
                .hasMessageContainingAll("/disk/quern", "quern forget old");
        cluster.call(new Forget("old"));
        cluster.call(joinOnMount("unmounted", "/"));
        cluster.call(joinOnMount("replaced", "/disk"));
    }

    private static Join joinOnMount(String id, String mount) {
        return new Join(
                new NodeRef(id, new Address("host", 1), "rack0"),
                null,
                "test",
                0,
                List.of(),
                Map.of("/disk/quern", mount));
    }

    @Test
    void aDrainThatWaitsForFullNodesIsRefused() {
        cluster.put("/f", 3, 20, MIB);
        List<SimChunkServer> nodes = cluster.nodes();
        nodes.subList(2, 6).forEach(node -> node.setCapacity(0));
        timeline.runFor(2000);
        assertRefused(ErrorCode.NO_SPACE, () -> cluster.call(new Drain("n0")));
        nodes.forEach(node -> node.setCapacity(1L << 40));
        timeline.runFor(2000);
        repeatUntilDone(new Drain("n0"));
    }

    private void repeatUntilDone(Request<Remaining> request) {
        for (int seconds = 0; cluster.call(request).chunks() > 0; seconds++) {
            assertThat(seconds).isLessThan(120);
            timeline.runFor(1000);
        }
    }
}
