package quern.master.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import quern.common.store.Chunk;

/** What the simulation knows of each chunk that the store has been trusted with, and the promises about them. */
final class Custody {
    private static final class Fate {
        /** How many files of the model, visible or in the trash, have it. */
        int references;

        int fewestWanted = Integer.MAX_VALUE;
        boolean harmed;
    }

    private final SimCluster cluster;
    private final Map<Long, Fate> fates = new LinkedHashMap<>();
    private final Set<Long> touched = new LinkedHashSet<>();

    Custody(SimCluster cluster) {
        this.cluster = cluster;
        cluster.beforeDeletion = this::checkDeletion;
    }

    /** A file with these chunks was acknowledged. */
    void keep(ModelFile file) {
        allow(file, file.replicas());
        for (Chunk chunk : file.chunks()) {
            fate(chunk.id()).references++;
            touched.add(chunk.id());
        }
    }

    /** The file is about to be purged. */
    void release(ModelFile file) {
        file.chunks().forEach(chunk -> fate(chunk.id()).references--);
    }

    /** The file is about to be given this number of replicas. */
    void allow(ModelFile file, int replicas) {
        file.chunks()
                .forEach(chunk -> fate(chunk.id()).fewestWanted = Math.min(replicas, fate(chunk.id()).fewestWanted));
    }

    /** Replication promises to outlast the loss of one copy, so a fault may take one from a chunk that has two. */
    boolean mayHarm(long chunk) {
        return !fate(chunk).harmed
                && fate(chunk).fewestWanted > 1
                && cluster.holders(chunk).size() > 1;
    }

    void harmed(long chunk) {
        fate(chunk).harmed = true;
    }

    private void checkDeletion(SimChunkServer node, long chunk) {
        Fate fate = fate(chunk);
        touched.add(chunk);
        if (fate.references > 0 && node.holdsIntact(chunk)) {
            assertThat(cluster.holders(chunk).size() - 1)
                    .as(
                            "good copies of %s left after %s deletes its own",
                            Chunk.name(chunk), node.ref().id())
                    .isGreaterThanOrEqualTo(fate.fewestWanted - (fate.harmed ? 1 : 0));
        }
    }

    /** Nothing that was acknowledged is lost. Only a chunk that the last step touched can have been. */
    void checkStep() {
        for (long chunk : touched) {
            if (fate(chunk).references > 0) {
                assertThat(cluster.holders(chunk))
                        .as("good copies of %s", Chunk.name(chunk))
                        .isNotEmpty();
            }
        }
        touched.clear();
    }

    private Fate fate(long chunk) {
        return fates.computeIfAbsent(chunk, _ -> new Fate());
    }
}
