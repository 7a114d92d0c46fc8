package quern.common.store.client;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Futures;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol.FindReplica;
import quern.common.store.ChunkProtocol.ReplicaPlace;
import quern.common.store.ReplicaFile;

/** Opens the files of the replicas on a client's own machine, remembering where the latest ones lie. */
final class LocalReplicas {
    private static final int MAX_REMEMBERED = 4096;

    private final ClientContext context;
    private final Predicate<NodeRef> isLocal;
    private final Map<Long, ReplicaPlace> places = new ConcurrentHashMap<>();

    LocalReplicas(ClientContext context, Predicate<NodeRef> isLocal) {
        this.context = context;
        this.isLocal = isLocal;
    }

    /** Finding a chunk of less than a block would take as long as fetching it. */
    boolean offers(Chunk chunk, NodeRef node) {
        return chunk.length() >= Checksums.BLOCK_BYTES && isLocal.test(node);
    }

    ReplicaFile open(Chunk chunk, NodeRef node) throws IOException {
        ReplicaPlace place = places.get(chunk.id());
        if (place == null) {
            place = Futures.await(context.calls().call(node, new FindReplica(node.id(), chunk)));
            if (places.size() >= MAX_REMEMBERED) {
                places.clear();
            }
            places.put(chunk.id(), place);
        }
        return ReplicaFile.open(Path.of(place.file()), place.start(), chunk);
    }

    void forget(Chunk chunk) {
        places.remove(chunk.id());
    }
}
