package quern.common.settings;

import java.time.Duration;

/** Settings of a node's chunk server. */
public final class ChunkServerSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Duration> HEARTBEAT =
            GROUP.duration("heartbeat", "1s", "Time between a node's signs of life.");
    public static final Setting<Long> DISK_RESERVE = GROUP.size(
            "disk-reserve",
            "0",
            "0",
            "1024TiB",
            "Space that chunks leave free on each disk. 0 means 5% of the disk, up to 2 GiB.");
    public static final Setting<Long> DIR_CAPACITY = GROUP.size(
            "dir-capacity",
            "0",
            "0",
            "1024TiB",
            "The most that chunks may take in each of a node's directories. 0 means as much as the disk allows.");
    public static final Setting<Long> REPAIR_RATE = GROUP.size(
            "repair-rate",
            "100MiB",
            "1KiB",
            "1TiB",
            "Bytes a second that a node copies from others, to repair, drain or rebalance.");
    public static final Setting<Long> SCRUB_RATE = GROUP.size(
            "scrub-rate",
            "8MiB",
            "1KiB",
            "1TiB",
            "Bytes a second that a node reads in the background to find damaged replicas.");
    public static final Setting<Duration> SCRUB_PAUSE =
            GROUP.duration("scrub-pause", "1h", "Time between two of a node's passes over all its replicas.");

    private ChunkServerSettings() {}
}
