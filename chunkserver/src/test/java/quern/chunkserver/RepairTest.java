package quern.chunkserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quern.chunkserver.TestStore.BRISK;
import static quern.chunkserver.TestStore.MIB;
import static quern.chunkserver.TestStore.bytes;
import static quern.chunkserver.TestStore.flip;
import static quern.chunkserver.TestStore.soon;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import quern.chunkserver.storage.FaultyDisk;
import quern.common.rpc.Futures;
import quern.common.settings.ChunkServerSettings;
import quern.common.store.Chunk;
import quern.common.store.LocatedFile;
import quern.common.store.NodeProtocol;
import quern.common.store.ReplicaHeader;

class RepairTest extends StoreTest {
    /** A chunk with a file of its own, and one in a pack. */
    private static final byte[] CONTENT = bytes(5 * MIB + 1000);

    @Test
    void theScrubberFindsDamageAndAVerifiedCloneReplacesIt() throws IOException {
        TestNode scrubbing = store.startNodes(1, BRISK.with(ChunkServerSettings.SCRUB_PAUSE, "20ms"))
                .getFirst();
        TestNode badSource = store.startNodes(2).getFirst();
        LocatedFile file = store.put("/f", CONTENT, 3, 5 * MIB);
        for (TestNode node : List.of(scrubbing, badSource)) {
            flip(node.files("chunks").getFirst(), MIB);
            flip(node.files("packs").getFirst(), 500);
        }
        soon().until(() -> store.master.corrupt(scrubbing.id()).containsAll(ids(file)));

        store.master.order(scrubbing.id(), List.of(), file.chunks());
        soon().until(() -> store.master.corrupt(scrubbing.id()).isEmpty());
        assertThat(store.getFrom(scrubbing.ref(), file)).isEqualTo(CONTENT);
        assertThat(scrubbing.files("chunks")).hasSize(1);
        soon().until(() -> store.master.nodesReportedBad().contains(badSource.id()));
    }

    @Test
    void verifyingTellsGoodFromBadFromUnreachable() throws IOException {
        List<TestNode> nodes = store.startNodes(3);
        Chunk chunk = store.put("/f", CONTENT, 3, 0).chunks().getFirst().chunk();
        Path replica = nodes.get(1).files("chunks").getFirst();
        flip(replica, Files.size(replica) - 1);
        nodes.get(2).close();

        assertThat(store.client.verify(chunk, nodes.get(0).ref()).join()).isTrue();
        assertThat(store.client.verify(chunk, nodes.get(1).ref()).join()).isFalse();
        assertThatThrownBy(store.client.verify(chunk, nodes.get(2).ref())::join).hasMessageContaining("Cannot reach");
        assertThat(store.master.nodesReportedBad()).containsExactly(nodes.get(1).id());
    }

    @Test
    void deletedChunksGiveTheirSpaceBack() throws IOException {
        TestNode node = store.startNodes(1).getFirst();
        LocatedFile kept = store.put("/kept", bytes(10_000), 1, 1000);
        List<Long> doomed = new ArrayList<>(ids(store.put("/small", bytes(MIB), 1, 1000)));
        doomed.addAll(ids(store.put("/large", CONTENT, 1, 0)));
        Path oldPack = node.files("packs").getFirst();

        store.master.order(node.id(), doomed, List.of());
        soon().until(() -> store.master.held(node.id()).equals(Set.copyOf(ids(kept))));
        soon().ignoreExceptions()
                .until(() -> node.files("packs").size() == 1
                        && Files.size(node.files("packs").getFirst()) < 14_000);
        assertThat(oldPack).doesNotExist();
        assertThat(node.files("chunks")).isEmpty();
        assertThat(store.get("/kept")).isEqualTo(bytes(10_000));
    }

    @Test
    void damageInAPackCostsOnlyTheReplicasThatItTouches() throws IOException {
        TestNode node = store.start(root.resolve("a"));
        List<Long> chunks = ids(store.put("/f", bytes(5000), 1, 1000));
        node.close();
        int stored = ReplicaHeader.BYTES + 4 + 1000;
        flip(node.files("packs").getFirst(), stored + 17);
        flip(node.files("packs").getFirst(), 3 * stored + 500);

        assertThat(store.master.held(store.start(root.resolve("a")).id()))
                .containsExactlyInAnyOrder(chunks.get(0), chunks.get(2), chunks.get(4));
    }

    @Test
    void aRestartedMasterHearsOfEveryReplicaAndOfTheDamagedOnes() throws IOException {
        TestNode node = store.startNodes(1).getFirst();
        LocatedFile tiny = store.put("/tiny", bytes(NodeProtocol.ReportReplicas.PAGE_SIZE), 1, 1);
        Chunk damaged = store.put("/f", CONTENT, 1, 0).chunks().getFirst().chunk();
        flip(node.files("chunks").getFirst(), MIB);
        store.client.verify(damaged, node.ref()).join();
        soon().until(() -> !store.master.corrupt(node.id()).isEmpty());

        store.master.restartAs(new NodeProtocol.HistoryMark("cluster", 2, 5));
        soon().until(() -> store.master.corrupt(node.id()).contains(damaged.id()));
        assertThat(store.master.held(node.id())).hasSize(tiny.chunks().size() + 1);
    }

    @Test
    void theThrottleSpreadsBytesOverTimeAndSavesUpLittle() {
        Throttle throttle = new Throttle(1000);
        long later = System.nanoTime() + Duration.ofHours(1).toNanos();
        assertThat(Duration.ofNanos(throttle.charge(1000, later))).hasMillis(900);
        assertThat(Duration.ofNanos(throttle.charge(500, later))).hasMillis(1400);
    }

    @Test
    void slowDeletionsDoNotSilenceTheNode() throws IOException {
        FaultyDisk disk = new FaultyDisk();
        TestNode node = store.start(BRISK, disk, root.resolve("a"));
        List<Long> doomed = ids(store.put("/f", bytes(140_000), 1, 70_000));
        soon().until(() -> store.master.held(node.id()).size() == 2);
        List<Integer> heldAtEachDeletion = new CopyOnWriteArrayList<>();
        disk.beforeDeleting(() -> {
            heldAtEachDeletion.add(store.master.held(node.id()).size());
            Futures.backOff(Duration.ofMillis(1100));
        });

        store.master.order(node.id(), doomed, List.of());
        soon().until(() -> store.master.held(node.id()).isEmpty());
        assertThat(heldAtEachDeletion).containsExactly(2, 1);
    }
}
