package quern.worker.runner;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import quern.common.settings.Settings;
import quern.common.settings.WorkerSettings;

/** The cores and memory from which a node's defaults come. */
public record Machine(int cores, long memoryBytes) {
    /** What this process may use: in a container, the container's limits. */
    public static Machine here() {
        return new Machine(
                Runtime.getRuntime().availableProcessors(),
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize());
    }

    /** By default a slot for each core, but no more than a runner's memory can feed. */
    public int slots(Settings settings) {
        int chosen = settings.get(WorkerSettings.SLOTS);
        if (chosen > 0) {
            return chosen;
        }
        long runnerBytes = settings.get(WorkerSettings.RUNNER_MEMORY);
        return Math.clamp(RunnerJvm.mostSlots(runnerBytes > 0 ? runnerBytes : memoryBytes / 2), 1, cores);
    }
}
