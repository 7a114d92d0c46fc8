package quern.common.store.client;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.QuernException;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol.VerifyReplica;
import quern.common.store.FileProtocol;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;

/** Reads and writes the store's files. Threads may share a client, but not what it opens. */
public final class StoreClient {
    private final ClientContext context;
    private final LocalReplicas localReplicas;
    private final SmallWrites smallWrites;

    /** A client that gets every byte from a node. */
    public StoreClient(MasterClient master) {
        this(master, null, _ -> false);
    }

    /** A client on a node writes its first replica there, and reads that node's replicas straight from their files. */
    public StoreClient(MasterClient master, NodeRef ownNode) {
        this(master, ownNode, node -> node.id().equals(ownNode.id()));
    }

    private StoreClient(MasterClient master, @Nullable NodeRef ownNode, Predicate<NodeRef> isLocal) {
        context = new ClientContext(master, new NodeCalls(master.network()), new Suspects(), new Suspects(), ownNode);
        localReplicas = new LocalReplicas(context, isLocal);
        smallWrites = new SmallWrites(context);
    }

    /** A client that reads the replicas on its own machine straight from their files, where it is allowed to. */
    public static StoreClient forUser(MasterClient master) {
        return new StoreClient(master, null, new ThisMachine()::runs);
    }

    public SeekableByteChannel open(String path) {
        return open(context.master().call(new FileProtocol.Open(path)));
    }

    /** Opens a file whose chunks are all listed. */
    public SeekableByteChannel open(LocatedFile file) {
        return openWhole(file);
    }

    /** The same at an offset, reading ahead no further than the length. */
    public SeekableByteChannel open(LocatedFile file, long offset, long length) {
        return open(file, offset, length, () -> relocate(file));
    }

    /**
     * Opens a file at an offset. A read may return fewer bytes than there is room for.
     *
     * @param length how far to read ahead; reads may go on past it
     * @param relocate gives all the file's chunks as they lie now, when one is not listed or its replicas have failed
     */
    public SeekableByteChannel open(LocatedFile file, long offset, long length, Supplier<LocatedFile> relocate) {
        return new StoreChannel(context, localReplicas, new ReplicaChooser(context, file, relocate), offset, length);
    }

    /** Copies a whole file, telling {@code progress} the size of each step. */
    public void copy(String path, WritableByteChannel target, LongConsumer progress) throws IOException {
        try (StoreChannel source = openWhole(context.master().call(new FileProtocol.Open(path)))) {
            source.transferTo(target, progress);
        }
    }

    /** Starts one file with the cluster's defaults. Threads that write small files at once share the costs. */
    public NewFile beginFile() {
        return new NewFile(() -> beginWrite(0, 0), smallWrites);
    }

    /** Starts a write. Either number may be 0 for the cluster's default. */
    public StoreWrite beginWrite(int replicas, int chunkBytes) {
        return new StoreWrite(context, this::open, replicas, chunkBytes);
    }

    /**
     * Has a node read its replica through. The answer is false if the replica is damaged or absent, which the master
     * has then been told; it is a failure if the node cannot be asked. Keep to a few calls a node at a time.
     */
    public CompletableFuture<Boolean> verify(Chunk chunk, NodeRef node) {
        return context.calls()
                .call(node, new VerifyReplica(node.id(), chunk))
                .thenApply(_ -> true)
                .exceptionallyCompose(cause -> ClientContext.isBadReplica(QuernException.from(cause))
                        ? context.reportBadReplica(chunk, node).thenApply(_ -> false)
                        : CompletableFuture.failedFuture(cause));
    }

    private StoreChannel openWhole(LocatedFile file) {
        ReplicaChooser replicas = new ReplicaChooser(context, file, () -> relocate(file));
        return new StoreChannel(context, localReplicas, replicas, 0, file.size());
    }

    /** Asks by chunk, since the path may name another file by now. */
    private LocatedFile relocate(LocatedFile file) {
        List<LocatedChunk> chunks = file.chunks();
        List<List<NodeRef>> nodes = context.master()
                .call(new FileProtocol.LocateChunks(
                        chunks.stream().map(located -> located.chunk().id()).toList()));
        List<LocatedChunk> moved = IntStream.range(0, chunks.size())
                .mapToObj(i ->
                        new LocatedChunk(chunks.get(i).chunk(), chunks.get(i).offset(), nodes.get(i)))
                .toList();
        return new LocatedFile(file.path(), file.size(), file.replicas(), moved);
    }
}
