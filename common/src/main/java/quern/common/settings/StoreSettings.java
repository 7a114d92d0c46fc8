package quern.common.settings;

/** Settings of the master's namespace, placement and repair. */
public final class StoreSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Integer> REPLICAS =
            GROUP.count("replicas", 3, 1, 32, "Copies of each chunk, unless a command asks for another number.");
    public static final Setting<Long> CHUNK_SIZE =
            GROUP.size("chunk-size", "64MiB", "1", "64MiB", "Size of a new file's chunks.");

    private StoreSettings() {}
}
