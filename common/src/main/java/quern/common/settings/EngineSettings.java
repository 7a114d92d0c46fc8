package quern.common.settings;

/** Settings of the engine that runs a task. */
public final class EngineSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Long> TASK_MEMORY = GROUP.size(
            "task-memory",
            "0",
            "0",
            "1GiB",
            "Memory in which a task sorts and combines before it spills. 0 means a share of the runner's.");
    public static final Setting<Long> MAX_LINE =
            GROUP.size("max-line", "64MiB", "1", "1GiB", "The longest input line. A longer one fails its job.");

    private EngineSettings() {}
}
