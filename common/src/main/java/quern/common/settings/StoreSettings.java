package quern.common.settings;

import java.time.Duration;

/** Settings of the master's namespace, placement and repair. */
public final class StoreSettings {
    public static final int MAX_REPLICAS = 32;

    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Integer> REPLICAS = GROUP.count(
            "replicas", 3, 1, MAX_REPLICAS, "Copies of each chunk, unless a command asks for another number.");
    public static final Setting<Long> CHUNK_SIZE =
            GROUP.size("chunk-size", "64MiB", "1", "64MiB", "Size of a new file's chunks.");
    public static final Setting<Duration> NODE_TIMEOUT =
            GROUP.duration("node-timeout", "10s", "Silence after which a node counts as dead and gets no new chunks.");
    public static final Setting<Duration> REPAIR_DELAY = GROUP.duration(
            "repair-delay",
            "45s",
            "Silence after which a node's chunks are copied again. A chunk down to one copy does not wait.");
    public static final Setting<Long> REPAIR_BATCH =
            GROUP.size("repair-batch", "256MiB", "1", "64GiB", "Bytes of repair that one node is given at a time.");
    public static final Setting<Duration> WRITE_LEASE =
            GROUP.duration("write-lease", "1m", "Silence after which a writer's unfinished files are dropped.");
    public static final Setting<Duration> TRASH_TIME =
            GROUP.duration("trash-time", "1d", "How long a removed file can be restored.");
    public static final Setting<Duration> BACKUP_INTERVAL = GROUP.duration(
            "backup-interval", "5m", "Time between the backups of the master that nodes keep, while anything changes.");

    public static final Setting<Long> JOURNAL_RESERVE = GROUP.size(
            "journal-reserve",
            "0",
            "0",
            "1024TiB",
            "Space on the master's disk that only its journal may use. 0 means 2% of the disk, up to 256 MiB.");

    public static final Setting<Duration> ELECTION_TIMEOUT = GROUP.duration(
            "election-timeout", "1s", "The leading master's silence after which the others may elect a new one.");
    public static final Setting<Integer> SNAPSHOT_ENTRIES = GROUP.count(
            "snapshot-entries",
            10_000,
            10,
            10_000_000,
            "Entries in the log of several masters after which each takes a snapshot and shortens its log.");

    private StoreSettings() {}
}
