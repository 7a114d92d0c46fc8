package quern.chunkserver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;
import quern.common.rpc.Payloads;
import quern.common.rpc.Request;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.FindReplica;
import quern.common.store.ChunkProtocol.ReadPiece;
import quern.common.store.ChunkProtocol.VerifyReplica;
import quern.common.store.ChunkProtocol.WritePiece;

class AbsurdRequestsTest extends StoreTest {
    private static final int[] ABSURD = {-1, Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE - 0xffff};

    @Test
    void areRefusedPlainlyAndCostNoReplica() throws IOException {
        TestNode node = store.startNodes(1).getFirst();
        byte[] content = TestStore.bytes(200_000);
        Chunk chunk = store.put("/file", content, 1, 0).chunks().getFirst().chunk();
        int[] none = {};
        List<Request<?>> requests = new ArrayList<>(List.of(
                new WritePiece(List.of(), 1, 0, none, true),
                new WritePiece(Arrays.asList(node.ref(), null), 1, 0, none, true),
                new WritePiece(Collections.nCopies(1000, node.ref()), 1, 0, none, true)));
        for (int number : ABSURD) {
            Chunk resized = new Chunk(chunk.id(), number, chunk.digest());
            requests.addAll(List.of(
                    new ReadPiece(node.id(), chunk, number, 1),
                    new ReadPiece(node.id(), chunk, 0, number),
                    new ReadPiece(node.id(), resized, 0, ChunkProtocol.PIECE_BYTES),
                    new ReadPiece(node.id(), resized, Payloads.MAX_BYTES, 1),
                    new VerifyReplica(node.id(), resized),
                    new FindReplica(node.id(), resized),
                    new WritePiece(List.of(node.ref()), 1, number, none, true)));
        }
        for (Request<?> request : requests) {
            assertThatThrownBy(
                            () -> Futures.await(store.network
                                    .connection(node.ref().address())
                                    .exchange(request, Unpooled.EMPTY_BUFFER, Duration.ofMinutes(1))),
                            "%.200s",
                            request)
                    .isInstanceOfSatisfying(
                            QuernException.class,
                            e -> assertThat(e.code())
                                    .as("%.200s: %s", request, e)
                                    .isIn(ErrorCode.INVALID, ErrorCode.CORRUPT));
        }
        assertThat(store.get("/file")).isEqualTo(content);
    }
}
