package quern.common.settings;

/** Settings of a node's worker and its runners. */
public final class WorkerSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Integer> SLOTS =
            GROUP.count("slots", 0, 0, 1024, "Tasks that a node runs at once. 0 means one for each core.");
    public static final Setting<Long> RUNNER_MEMORY = GROUP.size(
            "runner-memory", "0", "0", "1TiB", "All the memory that one runner process may use. 0 means 1 GiB a slot.");

    private WorkerSettings() {}
}
