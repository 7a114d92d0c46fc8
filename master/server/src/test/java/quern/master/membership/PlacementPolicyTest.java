package quern.master.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.master.sim.Refusals.assertRefused;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol.EmptyTrash;
import quern.common.store.FileProtocol.Remove;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.master.sim.SimCluster;

class PlacementPolicyTest {
    private final SimCluster cluster = new SimCluster(1, Settings.DEFAULTS);

    @Test
    void aPipelineStartsAtTheWriterAndGoesOnToTwoNodesOfAnotherRack() {
        cluster.withNodes(9, 3);
        assertThat(cluster.call(new AllocateChunks(1, 50, 0, "n4", Set.of("n0")))
                        .placements())
                .allSatisfy(placement -> {
                    List<NodeRef> nodes = placement.pipeline();
                    assertThat(nodes)
                            .extracting(NodeRef::id)
                            .hasSize(3)
                            .startsWith("n4")
                            .doesNotHaveDuplicates()
                            .doesNotContain("n0");
                    assertThat(nodes.get(1).rack())
                            .isEqualTo(nodes.get(2).rack())
                            .isNotEqualTo(nodes.get(0).rack());
                });
    }

    @Test
    void evenASmallFileIsSpreadEvenly() {
        cluster.withNodes(6, 2).put("/f", 3, 16, 10);
        assertThat(cluster.nodes()).allSatisfy(node -> assertThat(node.chunks()).hasSizeBetween(7, 9));
    }

    @Test
    void aWriteNeedsTwoNodesUnlessThereIsOnlyOneOrOneWasAskedFor() {
        cluster.withNodes(1, 1).put("/alone", 3, 1, 10);
        cluster.withNodes(1, 1).node("n1").kill();
        cluster.put("/one", 1, 1, 10);
        assertRefused(ErrorCode.IO, () -> cluster.put("/f", 3, 1, 10)).hasMessageContaining("needs 2 nodes, but 1");
    }

    @Test
    void aFullClusterSaysWhatIsShortAndRecovers() {
        cluster.withNodes(3, 1).nodes().forEach(node -> node.setCapacity(100 << 20));
        cluster.put("/old", 3, 1, 64 << 20);
        cluster.call(new Remove("/old", false, false));
        cluster.timeline().runFor(2000);
        assertRefused(ErrorCode.NO_SPACE, () -> cluster.put("/new", 3, 1, 10))
                .hasMessageContainingAll("/data on node n2 has 36 MiB free", "The trash holds 192 MiB in 1 file");
        cluster.call(new EmptyTrash());
        cluster.timeline().runFor(2000);
        assertThat(cluster.holders(cluster.put("/new", 3, 1, 10).getFirst())).hasSize(3);
    }
}
