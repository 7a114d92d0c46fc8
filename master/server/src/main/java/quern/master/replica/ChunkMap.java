package quern.master.replica;

import static java.util.Objects.requireNonNull;

import io.netty.util.collection.LongObjectHashMap;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.ClusterStatus;
import quern.common.store.Chunk;
import quern.master.loop.Environment;
import quern.master.membership.Member;
import quern.master.replica.Replica.State;
import quern.master.replica.StoredChunk.Health;

/**
 * Every chunk that is in use or being written. None of it is journaled: references are counted again from the files at
 * each start, and nodes report their replicas. So a chunk is garbage from the batch that removes its last reference.
 */
public final class ChunkMap {
    /** The top bits of ids are random, and spread them over shards that are quick to grow and to sweep. */
    private static final int SHARD_BITS = 8;

    private static final int CHUNKS_PER_SWEEP_STEP = 4000;

    private final Environment environment;
    private final List<LongObjectHashMap<StoredChunk>> shards = Stream.generate(LongObjectHashMap<StoredChunk>::new)
            .limit(1 << SHARD_BITS)
            .toList();
    private final Map<String, Inventory> inventories = new HashMap<>();
    private final Map<Health, AtomicLong> counts = new EnumMap<>(Health.class);
    private Consumer<StoredChunk> watcher = _ -> {};

    public ChunkMap(Environment environment) {
        this.environment = environment;
        Stream.of(Health.values()).forEach(health -> counts.put(health, new AtomicLong()));
    }

    /** Tells the watcher of each chunk whose replicas, or need of them, may have changed. */
    public void watch(Consumer<StoredChunk> onChange) {
        watcher = onChange;
    }

    public @Nullable StoredChunk find(long id) {
        return shard(id).get(id);
    }

    /** Starts a chunk that is about to be written to these nodes. */
    public StoredChunk allocate(long id, List<Member> pipeline) {
        StoredChunk chunk = new StoredChunk(id);
        shard(id).put(id, chunk);
        pipeline.forEach(member -> chunk.put(inventory(member).replica(State.EXPECTED)));
        return chunk;
    }

    /** Takes the writer's word for a chunk's content and holders. A reference to it must follow in the same event. */
    public void seal(StoredChunk chunk, Chunk content, List<Member> holders) {
        if (!chunk.matches(content)) {
            chunk.define(content);
            chunk.holders(Replica::isSound)
                    .forEach(member -> chunk.put(inventory(member).replica(State.CORRUPT)));
        }
        for (Member member : holders) {
            State known = chunk.stateOn(member);
            if (known == null || known == State.EXPECTED) {
                inventory(member).presume(chunk);
            }
        }
        chunk.removeIf(replica -> replica.state() == State.EXPECTED);
    }

    /** The chunk that a journaled record refers to. */
    public StoredChunk load(Chunk content) {
        StoredChunk chunk = find(content.id());
        if (chunk == null) {
            chunk = allocate(content.id(), List.of());
            chunk.define(content);
        }
        return chunk;
    }

    public void hold(StoredChunk chunk, int copies) {
        int wanted = chunk.wanted();
        chunk.addReference(copies);
        if (chunk.wanted() != wanted) {
            review(chunk);
        }
    }

    public void release(StoredChunk chunk, int copies) {
        int wanted = chunk.wanted();
        chunk.removeReference(copies);
        if (chunk.wanted() != wanted) {
            discardIfUnused(chunk);
            review(chunk);
        }
    }

    /** Makes the chunk garbage unless something refers to it. Replicas that turn up later are garbage too. */
    public void discardIfUnused(StoredChunk chunk) {
        if (!chunk.isReferenced()) {
            shard(chunk.id()).remove(chunk.id());
            chunk.replicas().stream()
                    .filter(replica -> replica.state() != State.EXPECTED)
                    .forEach(replica -> replica.inventory().garbage().add(chunk.id()));
            chunk.removeIf(_ -> true);
        }
    }

    /** Takes in a node's word that it holds a replica. Says whether the chunk is a known one. */
    public boolean reported(Inventory inventory, Chunk content) {
        StoredChunk chunk = find(content.id());
        if (chunk == null) {
            inventory.garbage().add(content.id());
            return false;
        }
        put(chunk, inventory.replica(chunk.matches(content) ? State.GOOD : State.CORRUPT));
        return true;
    }

    public void put(StoredChunk chunk, Replica replica) {
        chunk.put(replica);
        review(chunk);
    }

    public void remove(StoredChunk chunk, Member member) {
        chunk.removeIf(replica -> replica.member() == member);
        review(chunk);
    }

    /** Judges the chunk's health again, and shows it to the watcher. */
    public void review(StoredChunk chunk) {
        int readable = chunk.count(Replica::isReadable);
        Health health = !chunk.isReferenced()
                ? Health.UNUSED
                : readable == 0 ? Health.MISSING : readable < chunk.wanted() ? Health.UNDER_REPLICATED : Health.HEALTHY;
        if (health != chunk.health) {
            count(chunk.health).decrementAndGet();
            count(health).incrementAndGet();
            chunk.health = health;
        }
        watcher.accept(chunk);
    }

    /** As of each chunk's last review. */
    public ClusterStatus.Chunks health() {
        long missing = count(Health.MISSING).get();
        long underReplicated = count(Health.UNDER_REPLICATED).get();
        return new ClusterStatus.Chunks(
                count(Health.HEALTHY).get() + underReplicated + missing, underReplicated, missing);
    }

    /** Visits, in later steps, every chunk that lives from now until the end of the sweep. */
    public void sweep(Consumer<StoredChunk> visitor, Runnable then) {
        environment.later(() -> sweep(0, visitor, then));
    }

    private void sweep(int firstShard, Consumer<StoredChunk> visitor, Runnable then) {
        int shard = firstShard;
        for (int visited = 0; shard < shards.size() && visited < CHUNKS_PER_SWEEP_STEP; shard++) {
            if (!shards.get(shard).isEmpty()) {
                visited += shards.get(shard).size();
                shards.get(shard).values().forEach(visitor);
            }
        }
        int nextShard = shard;
        if (nextShard < shards.size()) {
            environment.later(() -> sweep(nextShard, visitor, then));
        } else {
            then.run();
        }
    }

    /** The member's latest inventory. */
    public Inventory inventory(Member member) {
        return inventories.computeIfAbsent(member.id(), _ -> new Inventory(member, null));
    }

    public Inventory startInventory(Member member) {
        Inventory inventory = new Inventory(member, inventories.get(member.id()));
        inventories.put(member.id(), inventory);
        return inventory;
    }

    public void forget(Member member) {
        inventory(member).end();
        inventories.remove(member.id());
    }

    private AtomicLong count(Health health) {
        return requireNonNull(counts.get(health));
    }

    private LongObjectHashMap<StoredChunk> shard(long id) {
        return shards.get((int) (id >>> (Long.SIZE - SHARD_BITS)));
    }
}
