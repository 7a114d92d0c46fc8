package quern.common.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.rpc.Done;
import quern.common.rpc.Payloads;
import quern.common.rpc.Request;

/**
 * What a chunk server is asked. Bulk bytes move as a window of calls, each with one piece of a chunk as its payload.
 *
 * <p>Requests name the node that they are meant for, since another may have taken over its address.
 */
public final class ChunkProtocol {
    /** Whole blocks that, with a chunk's checksums, fit one payload.  Smaller pieces spend more on calls than on bytes. */
    public static final int PIECE_BYTES = Payloads.MAX_BYTES - Checksums.BLOCK_BYTES;

    private ChunkProtocol() {}

    public record Ping() implements Request<Done> {}

    /** A write that each node of the pipeline, which starts with the receiver, stores and passes on. */
    public interface Pipelined extends Request<PieceAck> {
        List<NodeRef> pipeline();

        /** The first, if there are several. */
        long chunk();

        Pipelined through(List<NodeRef> rest);
    }

    /**
     * Adds the payload to a replica on each node of the pipeline. The last piece seals
     * the replicas and is answered once they are durable; the others are whole blocks. Sending a piece again is harmless.
     *
     * @param checksums of the payload's blocks
     */
    public record WritePiece(List<NodeRef> pipeline, long chunk, int offset, int[] checksums, boolean last)
            implements Pipelined {
        @Override
        public WritePiece through(List<NodeRef> rest) {
            return new WritePiece(rest, chunk, offset, checksums, last);
        }
    }

    /** Whole chunks of less than a block each, one after another in the payload. It is answered once all are durable. */
    public record WriteSmallChunks(List<NodeRef> pipeline, List<Chunk> chunks) implements Pipelined {
        @Override
        public long chunk() {
            return chunks.getFirst().id();
        }

        @Override
        public WriteSmallChunks through(List<NodeRef> rest) {
            return new WriteSmallChunks(rest, chunks);
        }
    }

    /** Says that an unfinished chunk's writer is alive, however slow. */
    public record KeepChunk(long chunk) implements Request<Done> {}

    /** Without a fault, every node of the pipeline has the piece. */
    public record PieceAck(@Nullable Fault fault) {}

    /** The first node of a pipeline that failed, and why. */
    public record Fault(String node, ErrorCode code, String message) {}

    /** The reply's payload is the checksums of the whole chunk, then the blocks asked for. */
    public record ReadPiece(String node, Chunk chunk, int offset, int length) implements Request<Done> {}

    /** Asks where a replica lies, for a reader on the same machine. */
    public record FindReplica(String node, Chunk chunk) implements Request<ReplicaPlace> {}

    public record ReplicaPlace(String file, long start) {}

    /** Reads a whole replica from the disk. Fails as corrupt or not found if it is bad. */
    public record VerifyReplica(String node, Chunk chunk) implements Request<Done> {}
}
