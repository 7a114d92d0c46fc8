package quern.common.settings;

import java.util.List;

/** Settings of a master's or a node's listener. */
public final class NetworkSettings {
    static final SettingGroup GROUP = new SettingGroup();

    private static final String ALWAYS = "always";
    private static final Setting<String> TLS = GROUP.choice(
            "tls",
            List.of("off-loopback", ALWAYS),
            "Which connections to a master or node must use TLS. `always` includes those on loopback.");

    private NetworkSettings() {}

    public static boolean alwaysTls(Settings settings) {
        return settings.get(TLS).equals(ALWAYS);
    }
}
