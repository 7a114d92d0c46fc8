package quern.bench.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import quern.common.settings.Units;

/** The memory of processes, as the kernel counts it. A page that several share counts for each. */
public final class Memory {
    private Memory() {}

    public static long residentBytes(List<ProcessHandle> processes) throws IOException {
        long sum = 0;
        for (ProcessHandle process : processes) {
            sum += bytes(process, "VmRSS");
        }
        return sum;
    }

    /** One of the figures in the process's status file, such as VmHWM. */
    public static long bytes(ProcessHandle process, String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Units.parseSize(line.substring(field.length() + 1)))
                .sum();
    }
}
