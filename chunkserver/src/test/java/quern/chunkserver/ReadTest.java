package quern.chunkserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quern.chunkserver.TestStore.MIB;
import static quern.chunkserver.TestStore.bytes;
import static quern.chunkserver.TestStore.flip;
import static quern.chunkserver.TestStore.readRest;
import static quern.chunkserver.TestStore.soon;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.Checksums;
import quern.common.store.ChunkProtocol.ReadPiece;
import quern.common.store.LocatedFile;
import quern.common.store.client.StoreClient;

class ReadTest extends StoreTest {
    private static final byte[] CONTENT = bytes(5 * MIB + 123);

    @ParameterizedTest
    @CsvSource({"true,2000003", "false,2000003", "true,70000", "false,40000"})
    void anyRangeReadsTrue(boolean onNode, int chunkBytes) throws IOException {
        TestNode node = store.startNodes(1).getFirst();
        LocatedFile file = store.put("/f", CONTENT, 1, chunkBytes);
        StoreClient client = onNode ? new StoreClient(store.masterClient, node.ref()) : store.client;
        SplittableRandom random = new SplittableRandom(1);
        for (int opens = 0; opens < 20; opens++) {
            int position = random.nextInt(CONTENT.length);
            try (SeekableByteChannel in = client.open(file, position, random.nextInt(2 * MIB), () -> file)) {
                for (int reads = 0; reads < 30 && position < CONTENT.length; reads++) {
                    ByteBuffer buffer = ByteBuffer.allocate(2 + random.nextInt(1 << random.nextInt(21)))
                            .position(1);
                    int bytes = in.read(buffer);
                    assertThat(bytes).isPositive();
                    assertThat(buffer.flip().position(1))
                            .isEqualByComparingTo(ByteBuffer.wrap(CONTENT, position, bytes));
                    position = random.nextInt(8) == 0 ? random.nextInt(CONTENT.length) : position + bytes;
                    in.position(position);
                }
                assertThat(in.position(CONTENT.length).read(ByteBuffer.allocate(1)))
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void aReaderPrefersItsOwnFilesThenItsRack() throws IOException {
        List<TestNode> nodes = store.startNodes(4);
        store.put("/f", CONTENT, 3, 0);

        assertThat(readRest(new StoreClient(store.masterClient, nodes.get(2).ref()).open("/f")))
                .isEqualTo(CONTENT);
        assertThat(nodes).allMatch(node -> node.received(ReadPiece.class).isEmpty());

        assertThat(readRest(new StoreClient(store.masterClient, nodes.get(3).ref()).open("/f")))
                .isEqualTo(CONTENT);
        assertThat(nodes)
                .filteredOn(node -> !node.received(ReadPiece.class).isEmpty())
                .containsExactly(nodes.get(1));
    }

    @Test
    void aUserOnTheNodesMachineAsksOnlyForWhatItsFilesCannotGive() throws IOException {
        List<TestNode> nodes = store.startNodes(3);
        store.put("/f", CONTENT, 3, 2 * MIB);
        assertThat(getAsUser("/f")).isEqualTo(CONTENT);
        assertThat(nodes).allMatch(node -> node.received(ReadPiece.class).isEmpty());

        nodes.get(0).close();
        for (Path replica : nodes.get(1).files("chunks")) {
            flip(replica, MIB);
        }
        assertThat(getAsUser("/f")).isEqualTo(CONTENT);
    }

    private byte[] getAsUser(String path) throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        StoreClient.forUser(store.masterClient).copy(path, Channels.newChannel(content), _ -> {});
        return content.toByteArray();
    }

    @Test
    void aShortRangeFetchesLittleAndUnlistedChunksAreAskedFor() throws IOException {
        TestNode node = store.startNodes(1).getFirst();
        LocatedFile file = store.put("/f", CONTENT, 1, 2 * MIB);
        LocatedFile part = new LocatedFile("/f", file.size(), 1, file.chunks().subList(0, 1));
        try (SeekableByteChannel in = store.client.open(part, MIB, 100, () -> file)) {
            in.read(ByteBuffer.allocate(MIB));
            assertThat(node.received(ReadPiece.class))
                    .extracting(ReadPiece::length)
                    .containsExactly(Checksums.BLOCK_BYTES);
            assertThat(readRest(in.position(MIB))).isEqualTo(Arrays.copyOfRange(CONTENT, MIB, CONTENT.length));
        }
    }

    /** In the header, the checksums, the gap after them, and the data. */
    @ParameterizedTest
    @ValueSource(ints = {2, 13, 40, 5000, 3 * MIB})
    void aFlippedByteIsReportedAndReadAround(int position) throws IOException {
        TestNode node = store.startNodes(2).getFirst();
        LocatedFile file = store.put("/f", CONTENT, 2, 0);
        flip(node.files("chunks").getFirst(), position);

        assertThat(readRest(new StoreClient(store.masterClient, node.ref()).open("/f")))
                .isEqualTo(CONTENT);
        soon().until(() -> store.master.nodesReportedBad().equals(Set.of(node.id())));
        soon().until(() -> store.master.corrupt(node.id()).containsAll(ids(file)));
    }

    @Test
    void replicasDamagedInDifferentPlacesStillMakeAWholeFile() throws IOException {
        List<TestNode> nodes = store.startNodes(2);
        store.put("/f", CONTENT, 2, 0);
        flip(nodes.get(0).files("chunks").getFirst(), MIB);
        flip(nodes.get(1).files("chunks").getFirst(), 4 * MIB);

        assertThat(store.get("/f")).isEqualTo(CONTENT);
    }

    @Test
    void withNoGoodCopyTheFileIsNamed() throws IOException {
        List<TestNode> nodes = store.startNodes(3);
        LocatedFile file = store.put("/dir/f", CONTENT, 3, 0);
        soon().until(() ->
                nodes.stream().allMatch(node -> store.master.held(node.id()).containsAll(ids(file))));
        flip(nodes.get(0).files("chunks").getFirst(), 3 * MIB);
        try (FileChannel replica =
                FileChannel.open(nodes.get(1).files("chunks").getFirst(), StandardOpenOption.WRITE)) {
            replica.truncate(MIB);
        }
        Files.delete(nodes.get(2).files("chunks").getFirst());

        assertThatThrownBy(() -> store.get("/dir/f"))
                .isInstanceOfSatisfying(
                        QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT))
                .hasMessageContainingAll("/dir/f", "fails its checksum", "cut short", "is not there");
        soon().until(() -> store.master.held(nodes.get(2).id()).isEmpty());
    }

    @Test
    void aSoundReplicaOfOtherBytesIsNotReturned() throws IOException {
        TestNode node = store.startNodes(1).getFirst();
        store.put("/f", bytes(MIB), 1, 0);
        store.put("/g", new byte[MIB], 1, 0);
        List<Path> replicas = node.files("chunks");
        Files.copy(replicas.get(1), replicas.get(0), StandardCopyOption.REPLACE_EXISTING);

        assertThatThrownBy(() -> readRest(new StoreClient(store.masterClient, node.ref()).open("/f")))
                .hasMessageContaining("Cannot read /f");
    }

    @Test
    void deadAndFrozenNodesAreLeftAndRemembered() throws IOException {
        List<TestNode> nodes = store.startNodes(3);
        store.put("/f", CONTENT, 3, MIB / 64);
        nodes.get(0).close();
        nodes.get(1).freeze();

        // Waiting for the frozen node once for each chunk would outlast the test's time limit.
        assertThat(store.get("/f")).isEqualTo(CONTENT);
    }

    @Test
    void aReaderFollowsAChunkThatHasMoved() throws IOException {
        List<TestNode> nodes = store.startNodes(2);
        LocatedFile file = store.put("/f", CONTENT, 1, 0);
        SeekableByteChannel in = store.client.open("/f");
        store.master.order(nodes.get(1).id(), List.of(), file.chunks());
        soon().until(() -> store.master.held(nodes.get(1).id()).containsAll(ids(file)));
        nodes.get(0).close();

        assertThat(readRest(in)).isEqualTo(CONTENT);
    }
}
