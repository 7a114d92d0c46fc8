package quern.master.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.NodeProtocol.HistoryMark;
import quern.master.journal.Change;
import quern.master.journal.Keys;
import quern.master.journal.Table;
import quern.master.journal.Tables;
import quern.master.loop.Environment;

/**
 * Lets a master notice that it is not the one that the nodes knew. The store's changes all pass through here and move
 * its mark on; nodes keep the latest mark, and show it when they join.
 */
public final class History {
    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final Table<String> IDENTITY = new Table<>('i', String.class);
    private static final Table<Long> EPOCHS = new Table<>('e', Long.class);
    private static final Table<String> HOLD = new Table<>('h', String.class);
    private static final long STRANGER_MILLIS = Duration.ofMinutes(1).toMillis();

    private final Environment environment;
    private final Map<Long, Long> lastPositions = new HashMap<>();
    private final Map<String, Long> strangersSeenAt = new TreeMap<>();
    private String clusterId = "";
    private long positionAtStart;
    private long position;
    private boolean changedSinceMark;
    private @Nullable String holdReason;

    public History(Environment environment) {
        this.environment = environment;
    }

    /** The change that makes a journal's next master delete nothing until the operator agrees. */
    public static Change hold(String reason) {
        return new Change(HOLD, "", reason);
    }

    public static boolean isOnHold(Tables tables) {
        List<String> reasons = new ArrayList<>();
        tables.scan(HOLD, (_, reason) -> reasons.add(reason));
        return !reasons.isEmpty();
    }

    public void load(Tables tables) {
        tables.scan(IDENTITY, (_, id) -> clusterId = id);
        tables.scan(EPOCHS, (epoch, last) -> lastPositions.put(Keys.parse(epoch), last));
        tables.scan(HOLD, (_, reason) -> holdReason = reason);
        if (clusterId.isEmpty()) {
            clusterId = Keys.of(environment.random().nextLong());
            environment.put(IDENTITY, "", clusterId);
        }
        positionAtStart = lastPositions.values().stream().max(Long::compare).orElse(0L);
        position = positionAtStart;
        advance();
        warnings().forEach(LOG::warn);
    }

    public <V> void put(Table<V> table, String key, V value) {
        environment.put(table, key, value);
        changedSinceMark = true;
    }

    public void delete(Table<?> table, String key) {
        environment.delete(table, key);
        changedSinceMark = true;
    }

    /** A mark that no history lacking the changes so far contains. It stands still while the store does. */
    public HistoryMark mark() {
        if (changedSinceMark) {
            advance();
        }
        return new HistoryMark(clusterId, environment.epoch(), position);
    }

    /** Random in its upper half. The lower is the position at which it was made, for {@link #compareChunk}. */
    public long newChunkId() {
        advance();
        return (long) environment.random().nextInt() << Integer.SIZE | Integer.toUnsignedLong((int) position);
    }

    /** Whether the mark was given out by an earlier master than this one. */
    public boolean isFromEarlierRun(HistoryMark seen) {
        return seen.epoch() != environment.epoch();
    }

    private void advance() {
        changedSinceMark = false;
        lastPositions.put(environment.epoch(), ++position);
        environment.put(EPOCHS, Keys.of(environment.epoch()), position);
    }

    /** Refuses a node of another cluster, and stops deleting if the node has seen what this master has not. */
    public void compare(NodeRef node, HistoryMark seen) {
        if (!seen.clusterId().equals(clusterId)) {
            String problem = "Node " + node.id() + " belongs to cluster " + seen.clusterId()
                    + ", but this master's is " + clusterId + ". Its data is untouched. If the master has lost its"
                    + " directory, start it on an empty one with --from-backup; nodes keep backups under backups/.";
            if (strangersSeenAt.put(node.id(), environment.nowMillis()) == null) {
                LOG.warn(problem);
            }
            throw new QuernException(ErrorCode.REFUSED, problem);
        }
        strangersSeenAt.remove(node.id());
        if (lastPositions.getOrDefault(seen.epoch(), 0L) < seen.position()) {
            holdDeletions("Node " + node.id() + " has seen newer metadata than this master has.");
        }
    }

    /**
     * Stops deleting if a chunk that an earlier run had written was made after the end of this history. A node's mark
     * cannot show that for what was written since its last heartbeat.
     */
    public void compareChunk(String node, long chunk) {
        int ahead = (int) (chunk - positionAtStart);
        if (ahead > 0) {
            holdDeletions("Node " + node + " holds chunks of newer metadata than this master has.");
            if (position < positionAtStart + ahead) {
                // Once the operator has agreed, a later start must take the chunk for plain garbage.
                position = positionAtStart + ahead;
                advance();
            }
        }
    }

    public void holdDeletions(String reason) {
        if (holdReason == null) {
            holdReason = reason;
            environment.put(HOLD, "", reason);
            warnings().forEach(LOG::warn);
        }
    }

    public boolean deletionsOnHold() {
        return holdReason != null;
    }

    /** Lifts the hold, and says whether there was one. */
    public boolean accept() {
        boolean held = deletionsOnHold();
        holdReason = null;
        delete(HOLD, "");
        return held;
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        if (holdReason != null) {
            warnings.add(holdReason + " No chunk is deleted, in case newer metadata can be found. To go on with this"
                    + " metadata and free the chunks that it does not know, run 'quern accept-metadata'.");
        }
        strangersSeenAt.values().removeIf(seenAt -> seenAt < environment.nowMillis() - STRANGER_MILLIS);
        if (!strangersSeenAt.isEmpty()) {
            warnings.add("These nodes belong to another cluster and were refused, their data untouched: "
                    + String.join(", ", strangersSeenAt.keySet())
                    + ". If this master has lost its directory, start it on an empty one with --from-backup.");
        }
        return warnings;
    }
}
