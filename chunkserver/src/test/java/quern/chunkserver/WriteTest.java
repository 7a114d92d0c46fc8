package quern.chunkserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quern.chunkserver.TestStore.MIB;
import static quern.chunkserver.TestStore.bytes;
import static quern.chunkserver.TestStore.soon;

import io.netty.buffer.Unpooled;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.StoreSettings;
import quern.common.store.Checksums;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.WritePiece;
import quern.common.store.LocatedFile;
import quern.common.store.WriteProtocol.AbortWrite;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.RenewWrite;
import quern.common.store.WriteProtocol.StageFiles;
import quern.common.store.client.NewFile;
import quern.common.store.client.NodeCalls;
import quern.common.store.client.StoreClient;
import quern.common.store.client.StoreWrite;

class WriteTest extends StoreTest {
    private static final int PIECE = ChunkProtocol.PIECE_BYTES;
    private static final int BLOCK = Checksums.BLOCK_BYTES;

    @Test
    void aSmallFileGoesAroundADeadNodeInTheMiddleOfItsPipeline() throws IOException {
        List<TestNode> nodes = store.startNodes(4);
        nodes.get(1).close();
        for (int size : new int[] {1, BLOCK - 1, BLOCK}) {
            try (NewFile file = store.client.beginFile()) {
                file.content().write(bytes(size));
                file.publish("/f" + size, Mode.CREATE);
            }
            for (int live : new int[] {0, 2, 3}) {
                assertThat(store.getFrom(nodes.get(live).ref(), store.master.locate("/f" + size)))
                        .isEqualTo(bytes(size));
            }
        }
    }

    @Test
    void everyReplicaHoldsTheBytesAtEverySizeBoundary() throws IOException {
        List<TestNode> nodes = store.startNodes(3);
        int[][] sizesAndChunkSizes = {
            {0, 0},
            {1, 0},
            {BLOCK - 1, 0},
            {BLOCK, 0},
            {BLOCK + 1, 0},
            {PIECE - 1, 0},
            {PIECE, 0},
            {PIECE + 1, 0},
            {2 * PIECE, PIECE},
            {3 * PIECE, 2 * PIECE},
            {3 * MIB + 5, MIB + 7},
            {MIB, 1024},
            {300, 1}
        };
        for (int[] sizes : sizesAndChunkSizes) {
            byte[] content = bytes(sizes[0]);
            Path local = Files.write(root.resolve("local"), content);
            AtomicLong progress = new AtomicLong();
            try (StoreWrite write = store.client.beginWrite(0, sizes[1])) {
                write.copy("file", local, progress::addAndGet);
                write.copy("channel", Channels.newChannel(new ByteArrayInputStream(content)), progress::addAndGet);
                try (OutputStream out = write.create("stream")) {
                    for (int done = 0; done < content.length; done += 7001) {
                        out.write(content, done, Math.min(7001, content.length - done));
                    }
                }
                write.publish("/d", Mode.REPLACE);
            }
            assertThat(progress).hasValue(2L * content.length);
            for (String path : List.of("/d/file", "/d/channel", "/d/stream")) {
                LocatedFile file = store.master.locate(path);
                assertThat(file.chunks()).hasSize(Math.ceilDiv(sizes[0], sizes[1] == 0 ? 64 * MIB : sizes[1]));
                for (TestNode node : nodes) {
                    assertThat(store.getFrom(node.ref(), file))
                            .as("%s %s", path, Arrays.toString(sizes))
                            .isEqualTo(content);
                }
            }
        }
    }

    @Test
    void manySmallFilesShareTheirCallsAndTheirFile() throws IOException {
        TestNode node = store.startNodes(3).getFirst();
        try (StoreWrite write = store.client.beginWrite(0, 0)) {
            for (int i = 1; i <= 2500; i++) {
                try (OutputStream out = write.create("f" + i)) {
                    out.write(bytes(i));
                }
            }
            write.publish("/d", Mode.CREATE);
        }
        for (int i = 1; i <= 2500; i += 17) {
            assertThat(store.get("/d/f" + i)).isEqualTo(bytes(i));
        }
        assertThat(store.master.callsOf(AllocateChunks.class)).isLessThan(25);
        assertThat(store.master.callsOf(StageFiles.class)).isEqualTo(2);
        assertThat(node.files("packs")).hasSize(1);
        assertThat(node.files("chunks")).isEmpty();
    }

    /** The failure comes before the writer's window has moved, or long after. */
    @ParameterizedTest
    @CsvSource({"0,2,false", "2,2,false", "0,40,false", "1,40,false", "2,40,false", "1,40,true"})
    void aSpareNodeTakesTheFailedOnesPlace(int victim, int afterMib, boolean freeze) throws IOException {
        List<TestNode> nodes = new ArrayList<>(store.startNodes(4));
        TestNode failing = nodes.remove(victim);
        byte[] content = bytes(60 * MIB);
        LocatedFile file = putWithFault(content, 3, afterMib * MIB, freeze ? failing::freeze : failing::close);

        for (TestNode node : nodes) {
            assertThat(file.chunks()).allMatch(chunk -> chunk.nodes().contains(node.ref()));
            assertThat(store.getFrom(node.ref(), file)).isEqualTo(content);
        }
    }

    @Test
    void twoCopiesDoWhenThereIsNoSpare() throws IOException {
        List<TestNode> nodes = store.startNodes(3);
        byte[] content = bytes(60 * MIB);
        LocatedFile file = putWithFault(content, 3, 40 * MIB, nodes.get(1)::close);

        assertThat(file.chunks()).allMatch(chunk -> chunk.nodes().size() == 2);
        assertThat(store.getFrom(nodes.get(2).ref(), file)).isEqualTo(content);
    }

    @Test
    void anOnlyCopyMovesToAnotherNode() throws IOException {
        List<TestNode> nodes = store.startNodes(2);
        byte[] content = bytes(60 * MIB);
        putWithFault(content, 1, 40 * MIB, nodes.getFirst()::close);

        assertThat(store.get("/f")).isEqualTo(content);
    }

    @Test
    void oneCopyOfThreeIsRefusedAndTheWriteAborted() {
        List<TestNode> nodes = store.startNodes(3);
        assertThatThrownBy(() -> putWithFault(
                        bytes(60 * MIB), 3, 40 * MIB, () -> nodes.subList(0, 2).forEach(TestNode::close)))
                .isInstanceOf(QuernException.class)
                .hasMessageContaining("Too few nodes");
        assertThat(store.master.callsOf(Publish.class)).isZero();
        assertThat(store.master.callsOf(AbortWrite.class)).isOne();
    }

    private LocatedFile putWithFault(byte[] content, int replicas, int faultAt, Runnable fault) throws IOException {
        try (StoreWrite write = store.client.beginWrite(replicas, 52 * MIB)) {
            OutputStream out = write.create("");
            out.write(content, 0, faultAt);
            fault.run();
            out.write(content, faultAt, content.length - faultAt);
            write.publish("/f", Mode.CREATE);
        }
        return store.master.locate("/f");
    }

    @Test
    void aFileWhoseSourceFailedCannotBePublished() throws IOException {
        store.startNodes(1);
        try (StoreWrite write = store.client.beginWrite(1, 0)) {
            assertThatThrownBy(() -> write.copy("f", root, _ -> {})).isInstanceOf(IOException.class);
            assertThatThrownBy(() -> write.publish("/d", Mode.CREATE)).hasMessageContaining("'f' failed");
        }
    }

    @Test
    void aSlowWritersChunkIsKeptAndADeadOnesDropped() throws IOException {
        TestNode node = store.startNodes(1, TestStore.BRISK.with(StoreSettings.WRITE_LEASE, "2s"))
                .getFirst();
        byte[] content = bytes(2 * PIECE);
        try (StoreWrite slow = new StoreClient(store.masterClient, node.ref()).beginWrite(1, 0)) {
            slow.create("").write(content);
            try (StoreWrite dead = store.client.beginWrite(1, 0)) {
                dead.create("").write(content);
                soon().until(() -> node.files("incoming").size() == 2);
            }
            soon().until(() -> node.files("incoming").size() == 1);
            slow.publish("/slow", Mode.CREATE);
        }
        assertThat(store.get("/slow")).isEqualTo(content);
        assertThat(ids(store.master.locate("/slow"))).containsExactly(1L);
        assertThat(store.master.callsOf(RenewWrite.class)).isPositive();
    }

    @Test
    void badPiecesAreRefused() {
        NodeRef node = store.startNodes(1).getFirst().ref();
        byte[] data = bytes(100);
        int[] checksums = Checksums.of(ByteBuffer.wrap(data));
        NodeRef formerTenant = new NodeRef("node-old", node.address(), node.rack());
        Map<ErrorCode, WritePiece> pieces = Map.of(
                ErrorCode.CORRUPT, new WritePiece(List.of(node), 1, 0, new int[] {7}, true),
                ErrorCode.INVALID, new WritePiece(List.of(node), 2, 0, checksums, false),
                ErrorCode.STALE, new WritePiece(List.of(node), 3, BLOCK, checksums, true),
                ErrorCode.UNAVAILABLE, new WritePiece(List.of(formerTenant), 4, 0, checksums, true));
        NodeCalls calls = new NodeCalls(store.network);
        pieces.forEach((code, piece) -> assertThat(calls.write(piece, Unpooled.wrappedBuffer(data))
                        .join()
                        .fault()
                        .code())
                .isEqualTo(code));
    }
}
