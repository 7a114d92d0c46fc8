package quern.common.settings;

import java.time.Duration;

/** Settings of a node's worker and its runners. */
public final class WorkerSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Integer> SLOTS = GROUP.count(
            "slots", 0, 0, 1024, "Tasks that a node runs at once. 0 means one for each core, as far as memory allows.");
    public static final Setting<Long> RUNNER_MEMORY = GROUP.size(
            "runner-memory",
            "0",
            "0",
            "1TiB",
            "All the memory that one runner process may use. 0 means 1 GiB a slot, up to half of the machine's.");
    public static final Setting<Integer> IDLE_RUNNERS =
            GROUP.count("idle-runners", 2, 0, 64, "Runners that a node keeps warm while they have no task.");
    public static final Setting<Duration> RUNNER_IDLE_TIME =
            GROUP.duration("runner-idle-time", "10m", "How long an unused runner, shipped jar or file is kept.");
    public static final Setting<Integer> RUNNER_DEBUG_PORT = GROUP.count(
            "runner-debug-port",
            0,
            0,
            65_000,
            "Each runner takes a debugger on loopback, at the first free port from this one up. 0 means none does.");
    public static final Setting<Duration> TASK_TIMEOUT = GROUP.duration(
            "task-timeout", "2m", "How long a task may go without progress, unless its job asks for another time.");
    public static final Setting<Duration> LOG_RETENTION =
            GROUP.duration("log-retention", "1d", "How long a node keeps what a job's tasks printed.");
    public static final Setting<Long> LOG_SIZE =
            GROUP.size("log-size", "8MiB", "1KiB", "1GiB", "Size at which the --log of a master or node is rotated.");

    private WorkerSettings() {}
}
