package quern.common.settings;

/** Settings of the master's scheduler. */
public final class SchedulerSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Integer> TASK_ATTEMPTS =
            GROUP.count("task-attempts", 4, 1, 100, "Times a task may fail before its job does.");

    private SchedulerSettings() {}
}
