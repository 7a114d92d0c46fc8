package quern.master.sim;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import quern.common.cluster.NodeRef;
import quern.common.error.QuernException;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Placement;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.StageFiles;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenChunk;
import quern.common.store.WriteProtocol.WrittenFile;

/** One write, as the store's client makes it: it goes round failed nodes, stages its first files, and publishes. */
final class SimWriter {
    private static final int CHUNK_BYTES = 1000;

    private final SimCluster cluster;
    private final SimProcess process;
    private final long write;
    private final int replicas;
    private final Consumer<QuernException> onFailure;
    private final Map<String, ModelFile> files = new TreeMap<>();

    SimWriter(SimCluster cluster, SimProcess process, int replicas, Consumer<QuernException> onFailure) {
        this.cluster = cluster;
        this.process = process;
        this.write = cluster.timeline().random().nextLong();
        this.replicas = replicas;
        this.onFailure = onFailure;
    }

    /** Hands over the files by their names once they are published. */
    void write(List<String> names, String path, Mode mode, Consumer<Map<String, ModelFile>> onPublished) {
        upload(1 + cluster.timeline().random().nextInt(2), List.of(), Set.of(), chunks -> {
            WrittenFile file = new WrittenFile(names.getFirst(), false, replicas, chunks);
            files.put(file.name(), ModelFile.of(file));
            Written written = new Written(write, List.of(file));
            if (names.size() == 1) {
                process.call(new Publish(written, path, mode), _ -> onPublished.accept(files), onFailure);
            } else {
                process.call(
                        new StageFiles(written),
                        _ -> write(names.subList(1, names.size()), path, mode, onPublished),
                        onFailure);
            }
        });
    }

    private void upload(int count, List<WrittenChunk> done, Set<String> excluded, Consumer<List<WrittenChunk>> then) {
        if (done.size() == count) {
            then.accept(done);
            return;
        }
        process.call(
                new AllocateChunks(write, 1, replicas, null, excluded),
                allocation -> {
                    Placement placement = allocation.placements().getFirst();
                    WrittenChunk written = cluster.seal(placement, CHUNK_BYTES);
                    Set<String> failed = new TreeSet<>(excluded);
                    placement.pipeline().stream()
                            .map(NodeRef::id)
                            .filter(id -> !written.nodes().contains(id))
                            .forEach(failed::add);
                    List<WrittenChunk> sealed = written.nodes().size() < allocation.minimumCopies()
                            ? done
                            : Stream.concat(done.stream(), Stream.of(written)).toList();
                    // Now and then the writer stalls, perhaps for longer than its lease.
                    long stall = cluster.timeline()
                            .random()
                            .nextInt(cluster.timeline().chance(0.03) ? 30_000 : 300);
                    process.after(stall, () -> upload(count, sealed, failed, then));
                },
                onFailure);
    }
}
