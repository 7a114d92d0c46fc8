package quern.chunkserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quern.chunkserver.TestStore.BRISK;
import static quern.chunkserver.TestStore.MIB;
import static quern.chunkserver.TestStore.bytes;
import static quern.chunkserver.TestStore.soon;
import static quern.common.cluster.ClusterStatus.DirState.OFFLINE;
import static quern.common.cluster.ClusterStatus.DirState.ONLINE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import quern.chunkserver.storage.FaultyDisk;
import quern.chunkserver.storage.LocalDisk;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Secret;
import quern.common.settings.ChunkServerSettings;
import quern.common.store.LocatedFile;
import quern.common.store.NodeProtocol;

class DirectoriesTest extends StoreTest {
    private static final byte[] CONTENT = bytes(3 * MIB);
    private static final int CHUNK_BYTES = 70_000;

    private Path first;
    private Path second;

    @BeforeEach
    void nameDirectories() {
        first = root.resolve("first");
        second = root.resolve("second");
    }

    @Test
    void aNodeKeepsItsIdAndReplicasAndDropsLeftovers() throws IOException {
        TestNode before = store.start(first, second);
        LocatedFile file = store.put("/f", CONTENT, 1, CHUNK_BYTES);
        assertThat(second.resolve("chunks")).isNotEmptyDirectory();
        before.close();
        Path leftover = Files.createFile(first.resolve("incoming/0123.1"));

        TestNode after = store.start(second, first, root.resolve("added"));
        assertThat(after.id()).isEqualTo(before.id());
        assertThat(store.master.dirStates(after.id())).containsExactly(ONLINE, ONLINE, ONLINE);
        assertThat(store.getFrom(after.ref(), file)).isEqualTo(CONTENT);
        assertThat(leftover).doesNotExist();
    }

    @Test
    void aFailedDiskGoesOfflineWhileTheNodeGoesOn() throws IOException {
        FaultyDisk disk = new FaultyDisk();
        TestNode node = store.start(BRISK, disk, first, second);
        LocatedFile file = store.put("/before", CONTENT, 1, CHUNK_BYTES);
        disk.failBelow(second);

        store.put("/after", CONTENT, 1, CHUNK_BYTES);
        soon().until(() -> store.master.dirStates(node.id()).equals(List.of(ONLINE, OFFLINE)));
        soon().until(() ->
                store.master.held(node.id()).size() == node.files("chunks").size());
        assertThat(store.master.held(node.id()).containsAll(ids(file))).isFalse();
        assertThat(store.get("/after")).isEqualTo(CONTENT);

        disk.failBelow(null);
        soon().until(() -> store.master.held(node.id()).containsAll(ids(file)));
    }

    @Test
    void anUnmountedPathIsLeftAloneUntilItIsAdopted() throws IOException {
        TestNode node = store.start(first, second);
        Files.move(second, root.resolve("unplugged"));
        Files.createDirectory(second);
        soon().until(() -> store.master.dirStates(node.id()).contains(OFFLINE));
        node.close();

        TestNode restarted = store.start(first, second);
        store.put("/f", CONTENT, 1, CHUNK_BYTES);
        assertThat(store.master.dirStates(node.id())).containsExactly(ONLINE, OFFLINE);
        assertThat(restarted.server().onlineDirectories()).containsExactly(first);
        assertThat(second).isEmptyDirectory();

        Files.createFile(second.resolve("adopt"));
        soon().until(() -> !store.master.dirStates(node.id()).contains(OFFLINE));
        store.put("/g", CONTENT, 1, CHUNK_BYTES);
        assertThat(second.resolve("chunks")).isNotEmptyDirectory();
    }

    @Test
    void aFullNodeRefusesWritesUntilSpaceComesBack() throws IOException {
        TestNode node = store.start(BRISK.with(ChunkServerSettings.DIR_CAPACITY, "4MiB"), new LocalDisk(), first);
        LocatedFile file = store.put("/f", CONTENT, 1, 0);

        assertThatThrownBy(() -> store.put("/g", CONTENT, 1, 0))
                .isInstanceOfSatisfying(
                        QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.NO_SPACE))
                .hasMessageContaining(first + " is full");
        store.master.order(node.id(), ids(file), List.of());
        soon().until(() ->
                node.files("chunks").isEmpty() && node.files("incoming").isEmpty());
        store.put("/g", CONTENT, 1, 0);
        assertThat(store.get("/g")).isEqualTo(CONTENT);
    }

    @Test
    void theReserveIsNotFilled() {
        store.start(BRISK.with(ChunkServerSettings.DISK_RESERVE, "1000TiB"), new LocalDisk(), first);
        assertThatThrownBy(() -> store.put("/f", bytes(10), 1, 0)).hasMessageContaining("is full");
    }

    @Test
    void directoriesThatAreNotThisNodesAreRefused() throws IOException {
        TestNode other = store.start(first);
        assertThatThrownBy(() -> store.start(first)).hasMessageContaining("in use by another");
        other.close();
        store.start(second).close();
        assertThatThrownBy(() -> store.start(first, second)).hasMessageContaining("belongs to node ");

        Path someonesFile = Files.createFile(
                Files.createDirectories(root.resolve("home/incoming")).resolve("mail"));
        assertThatThrownBy(() -> store.start(root.resolve("home")))
                .hasMessageContainingAll("no usable directory", "adopt");
        assertThat(someonesFile).exists();
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        store.start(first).close();
        Path identity = first.resolve("node.json");
        Files.writeString(identity, Files.readString(identity).replace("\"version\":2", "\"version\":3,\"more\":0"));

        assertThatThrownBy(() -> store.start(first)).hasMessageContainingAll(first.toString(), "newer Quern");
    }

    @Test
    void anotherClustersMasterIsNotJoined() throws IOException {
        TestNode node = store.start(first);
        store.put("/f", CONTENT, 1, 0);
        node.close();
        store.master.restartAs(new NodeProtocol.HistoryMark("other", 1, 0));

        assertThatThrownBy(() -> store.start(first)).hasMessageContainingAll("cannot join", "another cluster");
        assertThat(node.files("chunks")).hasSize(1);
    }

    @Test
    void aWrongSecretIsSaidPlainly() {
        try (TestNode node = new TestNode(
                Secret.generate(), store.masterClient.address(), List.of(first), "r", BRISK, new LocalDisk())) {
            assertThat(node.server().failure().join()).hasMessageContaining("secret");
        }
    }
}
