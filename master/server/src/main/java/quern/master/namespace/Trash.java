package quern.master.namespace;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import quern.common.store.FileProtocol.Removed;
import quern.common.store.FileProtocol.Usage;
import quern.master.journal.Keys;
import quern.master.loop.Environment;

/** What was removed and can still be restored. An entry's name here is its old path and the time of its removal. */
final class Trash {
    private static final char SEPARATOR = '\0';
    private static final int STAMPS_PER_MILLI = 1000;

    private final Environment environment;
    private final Forest forest;
    private final long keepMillis;

    /** Stamps are times, made unique. */
    private final NavigableMap<Long, Entry> byStamp = new TreeMap<>();

    Trash(Environment environment, Forest forest, Duration keep) {
        this.environment = environment;
        this.forest = forest;
        this.keepMillis = keep.toMillis();
    }

    void load() {
        forest.trash().children.values().forEach(entry -> byStamp.put(stamp(entry), entry));
    }

    void add(Entry entry, StorePath path) {
        long stamp =
                Math.max(environment.nowMillis() * STAMPS_PER_MILLI, byStamp.isEmpty() ? 0 : byStamp.lastKey() + 1);
        forest.move(entry, forest.trash(), path.toString() + SEPARATOR + Keys.of(stamp));
        byStamp.put(stamp, entry);
    }

    /** What was last removed from the path, by itself or with a directory above it. */
    @Nullable
    Entry find(StorePath path) {
        Entry latest = null;
        long latestStamp = -1;
        for (int length = path.names().size(); length > 0; length--) {
            String prefix = path.prefix(length).toString();
            for (Entry removed : forest.trash()
                    .children
                    .subMap(prefix + SEPARATOR, true, prefix + (char) (SEPARATOR + 1), false)
                    .descendingMap()
                    .values()) {
                if (stamp(removed) < latestStamp) {
                    break;
                }
                Entry found = removed.find(path.below(length));
                if (found != null) {
                    latest = found;
                    latestStamp = stamp(removed);
                }
            }
        }
        return latest;
    }

    void restore(Entry found, Directory parent, String name) {
        if (found.parent == forest.trash()) {
            byStamp.remove(stamp(found));
        }
        forest.move(found, parent, name);
    }

    List<Removed> latest(int limit) {
        return byStamp.descendingMap().values().stream()
                .limit(limit)
                .map(entry -> new Removed(
                        entry.name.substring(0, entry.name.indexOf(SEPARATOR)),
                        stamp(entry) / STAMPS_PER_MILLI,
                        entry.usage()))
                .toList();
    }

    Usage usage() {
        Usage all = forest.trash().usage();
        return new Usage(all.files(), all.directories() - 1, all.bytes(), all.replicatedBytes());
    }

    boolean hasExpired() {
        return !byStamp.isEmpty() && byStamp.firstKey() / STAMPS_PER_MILLI + keepMillis <= environment.nowMillis();
    }

    /** Says whether there was anything to purge. */
    boolean purgeOldest() {
        Map.Entry<Long, Entry> oldest = byStamp.pollFirstEntry();
        if (oldest != null) {
            forest.purge(oldest.getValue());
        }
        return oldest != null;
    }

    private static long stamp(Entry removed) {
        return Keys.parse(removed.name.substring(removed.name.indexOf(SEPARATOR) + 1));
    }
}
