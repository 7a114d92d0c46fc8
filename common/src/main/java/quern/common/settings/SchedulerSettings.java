package quern.common.settings;

import java.time.Duration;

/** Settings of the master's scheduler. */
public final class SchedulerSettings {
    static final SettingGroup GROUP = new SettingGroup();

    public static final Setting<Integer> TASK_ATTEMPTS =
            GROUP.count("task-attempts", 4, 1, 100, "Times a task may fail before its job does.");
    public static final Setting<Duration> WORKER_TIMEOUT =
            GROUP.duration("worker-timeout", "8s", "How long a node may be silent before its tasks run elsewhere.");
    public static final Setting<Duration> LOCALITY_WAIT = GROUP.duration(
            "locality-wait",
            "3s",
            "A map waits for a node that holds its input if one should be free within this time.");
    public static final Setting<Duration> SLOT_WAIT = GROUP.duration(
            "slot-wait",
            "10s",
            "How long a job goes without any slot before it takes one from a job that has several.");
    public static final Setting<Duration> INPUT_WAIT = GROUP.duration(
            "input-wait", "1m", "How long a job waits for input of which no live node has a replica, before it fails.");
    public static final Setting<Long> SPENT_SHUFFLE = GROUP.size(
            "spent-shuffle",
            "2GiB",
            "0",
            "1TiB",
            "Shuffle output, per job and node, that is kept after it has been read, to shorten reruns.");
    public static final Setting<Integer> HISTORY_JOBS =
            GROUP.count("history-jobs", 1000, 1, 100_000, "How many ended jobs can still be inspected.");
    public static final Setting<Duration> HISTORY_AGE =
            GROUP.duration("history-age", "7d", "For how long an ended job can still be inspected.");

    private SchedulerSettings() {}
}
