package quern.common.settings;

import java.time.Duration;

/** Settings of a master's HTTP server. */
public final class WebSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Integer> CONNECTIONS = GROUP.count(
            "web-connections",
            1000,
            1,
            100_000,
            "HTTP connections that a master keeps open. It closes any more at once.");
    public static final Setting<Integer> TRANSFERS = GROUP.count(
            "web-transfers",
            0,
            0,
            10_000,
            "Uploads and downloads that a master serves over HTTP at a time, with up to 32 MiB of buffers each."
                    + " 0 means one for each 32 MiB that its heap may take, from 4 to 64.");
    public static final Setting<Duration> IDLE_TIME = GROUP.duration(
            "web-idle-time", "10m", "How long an HTTP upload or download may stand still before it is cut.");

    private WebSettings() {}
}
