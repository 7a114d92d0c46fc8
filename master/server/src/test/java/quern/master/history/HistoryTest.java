package quern.master.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.OperatorProtocol.AcceptMetadata;
import quern.common.settings.Settings;
import quern.common.store.NodeProtocol.Join;
import quern.master.journal.MemoryJournal;
import quern.master.sim.SimChunkServer;
import quern.master.sim.SimCluster;

class HistoryTest {
    private final SimCluster cluster = new SimCluster(1, Settings.DEFAULTS).withNodes(3, 1);

    @Test
    void anOlderMasterDeletesNothingUntilTheOperatorAgrees() {
        cluster.put("/old", 3, 1, 10);
        MemoryJournal older = cluster.master().journal().copy();
        cluster.put("/new", 3, 1, 10);
        cluster.timeline().runFor(2000);
        cluster.master().restartWith(older);
        cluster.put("/later", 3, 1, 10);
        // By now the nodes hold this master's own marks, so only its journal remembers.
        cluster.timeline().runFor(5000);
        cluster.restartMaster();
        cluster.timeline().runFor(120_000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(9);
        assertThat(cluster.status().warnings())
                .singleElement()
                .asString()
                .contains("newer metadata", "accept-metadata");

        assertThat(cluster.call(new AcceptMetadata())).isTrue();
        cluster.timeline().runFor(2000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(6);
        assertThat(cluster.status().warnings()).isEmpty();
    }

    @Test
    void anEmptyMasterTurnsNodesAwayAndTheRightOneGetsThemBack() {
        cluster.put("/f", 3, 1, 10);
        MemoryJournal right = cluster.master().journal();
        cluster.master().restartWith(new MemoryJournal());
        cluster.timeline().runFor(120_000);
        assertThat(cluster.status().nodes()).isEmpty();
        assertThat(cluster.status().warnings()).singleElement().asString().contains("another cluster", "n0, n1, n2");

        cluster.master().restartWith(right);
        cluster.timeline().runFor(2000);
        assertThat(cluster.status().chunks()).isEqualTo(new ClusterStatus.Chunks(1, 0, 0));
        assertThat(cluster.status().warnings()).isEmpty();
    }

    @Test
    void chunksOfUnknownOriginAreKept() {
        cluster.put("/f", 3, 1, 10);
        cluster.node("n0").loseMark();
        cluster.master().restartWith(new MemoryJournal());
        cluster.timeline().runFor(120_000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(3);
        assertThat(cluster.status().warnings()).anyMatch(warning -> warning.contains("n0 holds chunks"));
    }

    @Test
    void whatWasWrittenSinceTheLastHeartbeatSurvivesAnOlderMaster() {
        cluster.put("/old", 3, 1, 10);
        cluster.timeline().runFor(2000);
        MemoryJournal older = cluster.master().journal().copy();
        cluster.nodes().forEach(SimChunkServer::kill);
        cluster.nodes().forEach(SimChunkServer::start);
        cluster.timeline().runFor(100);
        cluster.put("/new", 3, 1, 10);
        cluster.nodes().forEach(SimChunkServer::kill);
        cluster.master().restartWith(older);
        cluster.nodes().forEach(SimChunkServer::start);
        cluster.timeline().runFor(120_000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(6);
        assertThat(cluster.status().warnings()).singleElement().asString().contains("chunks of newer metadata");

        cluster.nodes().forEach(SimChunkServer::kill);
        cluster.call(new AcceptMetadata());
        cluster.restartMaster();
        cluster.nodes().forEach(SimChunkServer::start);
        cluster.timeline().runFor(5000);
        assertThat(cluster.replicasOnDisk()).isEqualTo(3);
    }

    @Test
    void positionsGoOnGrowingAfterARestart() {
        cluster.put("/f", 3, 5, 10);
        long before = joinedPosition();
        cluster.restartMaster();
        assertThat(joinedPosition()).isGreaterThan(before);
    }

    private long joinedPosition() {
        return cluster.call(new Join(cluster.node("n0").ref(), null, "test", 0, List.of(), Map.of()))
                .mark()
                .position();
    }
}
