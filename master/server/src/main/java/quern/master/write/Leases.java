package quern.master.write;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.Units;
import quern.master.history.History;
import quern.master.journal.Keys;
import quern.master.journal.Table;
import quern.master.journal.Tables;
import quern.master.loop.Environment;
import quern.master.membership.Member;
import quern.master.membership.Uptime;
import quern.master.namespace.Entry;
import quern.master.namespace.Forest;
import quern.master.replica.ChunkMap;
import quern.master.replica.StoredChunk;

/** Open writes and the chunks allocated to them. A write lasts while its writer is heard from. */
final class Leases {
    private static final Table<Long> ALLOCATED = new Table<>('a', Long.class);
    private static final Table<Long> ABANDONED = new Table<>('d', Long.class);
    private static final int MAX_ABANDONED = 100_000;

    static final class Write {
        final long id;

        /** Allocated, and not in any file yet. */
        private final Map<Long, StoredChunk> unused = new LinkedHashMap<>();

        private long heardAt;

        Write(long id) {
            this.id = id;
        }

        String name() {
            return Keys.of(id);
        }
    }

    private final Environment environment;
    private final History history;
    private final Uptime uptime;
    private final Forest forest;
    private final ChunkMap chunks;
    private final long leaseMillis;
    private final LinkedHashMap<Long, Write> quietestFirst = new LinkedHashMap<>();

    /** Without these, a writer that woke up could start afresh and publish a tree that lacks its first files. */
    private final SequencedSet<Long> abandonedOldestFirst = new LinkedHashSet<>();

    Leases(Environment environment, History history, Uptime uptime, Forest forest, ChunkMap chunks, long leaseMillis) {
        this.environment = environment;
        this.history = history;
        this.uptime = uptime;
        this.forest = forest;
        this.chunks = chunks;
        this.leaseMillis = leaseMillis;
    }

    void load(Tables tables) {
        tables.scan(
                ALLOCATED,
                (key, write) -> open(write).unused.put(Keys.parse(key), chunks.allocate(Keys.parse(key), List.of())));
        forest.writes().children().forEach(tree -> open(Keys.parse(tree.name())));
        List<Map.Entry<Long, Long>> abandoned = new ArrayList<>();
        tables.scan(ABANDONED, (key, millis) -> abandoned.add(Map.entry(Keys.parse(key), millis)));
        abandoned.stream()
                .sorted(Map.Entry.comparingByValue())
                .forEach(write -> abandonedOldestFirst.add(write.getKey()));
    }

    /** The write, begun if it is new, with its lease renewed. */
    Write open(long id) {
        checkNotAbandoned(id);
        Write write = quietestFirst.computeIfAbsent(id, Write::new);
        write.heardAt = uptime.millis();
        quietestFirst.putLast(id, write);
        return write;
    }

    void renew(long id) {
        checkNotAbandoned(id);
        if (quietestFirst.containsKey(id)) {
            open(id);
        }
    }

    private void checkNotAbandoned(long id) {
        if (abandonedOldestFirst.contains(id)) {
            throw ended();
        }
    }

    QuernException ended() {
        return new QuernException(
                ErrorCode.STALE,
                "The write has ended and its data was dropped, as happens when a" + " writer is silent for "
                        + Units.formatDuration(Duration.ofMillis(leaseMillis)) + ". Write it again.");
    }

    long allocate(Write write, List<Member> pipeline) {
        long id = history.newChunkId();
        write.unused.put(id, chunks.allocate(id, pipeline));
        history.put(ALLOCATED, Keys.of(id), write.id);
        return id;
    }

    /** Throws unless each of these chunks can be taken. */
    void checkAllocated(Write write, List<Long> ids) {
        if (!write.unused.keySet().containsAll(ids) || new HashSet<>(ids).size() < ids.size()) {
            throw ended();
        }
    }

    /** Hands an allocated chunk over to a file. */
    StoredChunk take(Write write, long id) {
        history.delete(ALLOCATED, Keys.of(id));
        return requireNonNull(write.unused.remove(id));
    }

    /** Ends the write, dropping its unused chunks and whatever is left of its tree. */
    void close(Write write) {
        quietestFirst.remove(write.id);
        List.copyOf(write.unused.keySet()).forEach(id -> chunks.discardIfUnused(take(write, id)));
        Entry tree = forest.writes().child(write.name());
        if (tree != null) {
            forest.purge(tree);
        }
    }

    /** Closes the write if it is open, and refuses its id from now on. */
    void abandon(long id) {
        Write write = quietestFirst.get(id);
        if (write == null) {
            return;
        }
        close(write);
        abandonedOldestFirst.add(id);
        history.put(ABANDONED, write.name(), environment.nowMillis());
        if (abandonedOldestFirst.size() > MAX_ABANDONED) {
            history.delete(ABANDONED, Keys.of(abandonedOldestFirst.removeFirst()));
        }
    }

    void tick() {
        while (!quietestFirst.isEmpty()
                && uptime.millis() - quietestFirst.firstEntry().getValue().heardAt > leaseMillis) {
            abandon(quietestFirst.firstEntry().getKey());
        }
    }
}
