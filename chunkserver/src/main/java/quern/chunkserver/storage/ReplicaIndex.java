package quern.chunkserver.storage;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quern.common.metrics.Tally;
import quern.common.store.Chunk;

/** A node's sealed replicas, and what the master has yet to hear about them. */
public final class ReplicaIndex {
    /** What happened to each chunk last. */
    public record News(List<Chunk> added, List<Long> removed, List<Long> corrupt) {
        public int size() {
            return added.size() + removed.size() + corrupt.size();
        }
    }

    private final Runnable onLoss;
    private final Map<Long, Replica> replicas = new HashMap<>();
    private final Set<Long> corrupt = new HashSet<>();
    private Set<Long> changed = new HashSet<>();

    ReplicaIndex(Runnable onLoss) {
        this.onLoss = onLoss;
    }

    synchronized @Nullable Replica get(long chunk) {
        return replicas.get(chunk);
    }

    public synchronized boolean contains(long chunk) {
        return replicas.containsKey(chunk);
    }

    public synchronized List<Chunk> chunks() {
        return replicas.values().stream().map(Replica::chunk).toList();
    }

    /** Returns the replica that this one replaces. */
    synchronized @Nullable Replica put(Replica replica) {
        long id = replica.chunk().id();
        corrupt.remove(id);
        changed.add(id);
        return replicas.put(id, replica);
    }

    synchronized @Nullable Replica remove(long chunk) {
        corrupt.remove(chunk);
        changed.add(chunk);
        return replicas.remove(chunk);
    }

    /** Says whether {@code from} was still the chunk's replica. The master need not know. */
    synchronized boolean move(Replica from, Replica to) {
        return replicas.replace(from.chunk().id(), from, to);
    }

    /** Says whether it was still the chunk's replica. */
    @SuppressWarnings("ReferenceEquality") // A fresh clone at the same place is equal, but not the same.
    synchronized boolean markCorrupt(Replica replica) {
        long id = replica.chunk().id();
        boolean current = replicas.get(id) == replica;
        if (current && corrupt.add(id)) {
            Tally.CORRUPT_REPLICAS.add(1);
            changed.add(id);
            onLoss.run();
        }
        return current;
    }

    /** Says whether it was still the chunk's replica. */
    @SuppressWarnings("ReferenceEquality")
    synchronized boolean markGone(Replica replica) {
        boolean current = replicas.get(replica.chunk().id()) == replica;
        if (current) {
            remove(replica.chunk().id());
            replica.discard();
            onLoss.run();
        }
        return current;
    }

    synchronized void markGone(Predicate<Replica> gone) {
        replicas.values().stream().filter(gone).toList().forEach(this::markGone);
    }

    /** Lists everything for a new session, whose first news is of the corrupt replicas. */
    public synchronized List<Chunk> beginReport() {
        changed = new HashSet<>(corrupt);
        return chunks();
    }

    public synchronized News takeNews() {
        News news = new News(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (long id : changed) {
            Replica replica = replicas.get(id);
            if (replica == null) {
                news.removed().add(id);
            } else if (corrupt.contains(id)) {
                news.corrupt().add(id);
            } else {
                news.added().add(replica.chunk());
            }
        }
        changed = new HashSet<>();
        return news;
    }

    /** For news that may not have arrived. */
    public synchronized void repeat(News news) {
        news.added().forEach(chunk -> changed.add(chunk.id()));
        changed.addAll(news.removed());
        changed.addAll(news.corrupt());
    }
}
