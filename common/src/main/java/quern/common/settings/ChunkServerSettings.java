package quern.common.settings;

import java.time.Duration;

/** Settings of a node's chunk server. */
public final class ChunkServerSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Duration> HEARTBEAT =
            GROUP.duration("heartbeat", "1s", "Time between a node's signs of life.");

    private ChunkServerSettings() {}
}
