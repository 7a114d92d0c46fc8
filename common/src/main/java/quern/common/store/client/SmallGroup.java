package quern.common.store.client;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Futures;
import quern.common.rpc.Payloads;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol.Fault;
import quern.common.store.ChunkProtocol.WriteSmallChunks;
import quern.common.store.WriteProtocol.Placement;
import quern.common.store.WriteProtocol.PublishEach;
import quern.common.store.WriteProtocol.Refusal;
import quern.common.store.WriteProtocol.Target;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenChunk;
import quern.common.store.WriteProtocol.WrittenFile;

/** Files of less than a block each, which go down one pipeline in one message and are published by another. */
record SmallGroup(ClientContext context, List<byte[]> contents) {
    static final int MAX_FILES = Payloads.MAX_BYTES / Checksums.BLOCK_BYTES;

    /** Returns the numbers of the files that the master refused. A write that fails is left to expire. */
    Map<Integer, Refusal> publish(List<Target> targets) {
        try (WriteLease lease = new WriteLease(context, 0)) {
            Iterator<WrittenChunk> chunks = store(lease).iterator();
            List<WrittenFile> files = new ArrayList<>();
            for (byte[] content : contents) {
                List<WrittenChunk> own = content.length == 0 ? List.of() : List.of(chunks.next());
                files.add(new WrittenFile(Integer.toString(files.size()), false, 0, own));
            }
            return context.master().call(new PublishEach(new Written(lease.id(), files), targets));
        }
    }

    private List<WrittenChunk> store(WriteLease lease) {
        List<byte[]> parts = contents.stream().filter(part -> part.length > 0).toList();
        if (parts.isEmpty()) {
            return List.of();
        }
        for (int faults = 1; ; faults++) {
            List<Placement> placements = lease.allocateTogether(parts.size());
            List<NodeRef> pipeline = placements.getFirst().pipeline();
            List<Chunk> chunks = new ArrayList<>();
            ByteBuf payload = Payloads.allocate(
                    parts.stream().mapToInt(part -> part.length).sum());
            for (byte[] part : parts) {
                int digest = Checksums.digest(Checksums.of(ByteBuffer.wrap(part)));
                chunks.add(new Chunk(placements.get(chunks.size()).chunk(), part.length, digest));
                payload.writeBytes(part);
            }
            Fault fault = Futures.await(context.calls().write(new WriteSmallChunks(pipeline, chunks), payload))
                    .fault();
            if (fault == null) {
                List<String> nodes = pipeline.stream().map(NodeRef::id).toList();
                return chunks.stream()
                        .map(chunk -> new WrittenChunk(chunk, nodes))
                        .toList();
            }
            lease.survive(fault, faults);
        }
    }
}
