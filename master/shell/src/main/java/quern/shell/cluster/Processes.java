package quern.shell.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;

/** Processes that need not be this one's children. */
public final class Processes {
    private static final Duration PAUSE = Duration.ofMillis(10);

    private Processes() {}

    /** Also true of a zombie, which Java counts as alive until somebody collects it. */
    public static boolean hasEnded(ProcessHandle process) {
        try {
            String status = Files.readString(Path.of("/proc", Long.toString(process.pid()), "status"), ISO_8859_1);
            return !process.isAlive() || (status.contains("State:\tZ") && status.contains("Threads:\t1\n"));
        } catch (IOException gone) {
            return true;
        }
    }

    /** Asks the processes to end, and kills what is left of them and their descendants when the grace has passed. */
    public static void stop(List<ProcessHandle> processes, Duration grace) {
        List<ProcessHandle> descendants =
                processes.stream().flatMap(ProcessHandle::descendants).toList();
        processes.forEach(ProcessHandle::destroy);
        awaitEnd(processes, grace);
        kill(Stream.concat(processes.stream(), descendants.stream()).toList());
    }

    /** Kills the processes, and returns when they have let go of their ports and files. */
    public static void kill(List<ProcessHandle> processes) {
        processes.forEach(ProcessHandle::destroyForcibly);
        if (!awaitEnd(processes, Duration.ofSeconds(30))) {
            List<ProcessHandle> left =
                    processes.stream().filter(process -> !hasEnded(process)).toList();
            throw new QuernException(
                    ErrorCode.IO, "The processes " + left + " do not end, even when killed. A disk may have hung.");
        }
    }

    private static boolean awaitEnd(List<ProcessHandle> processes, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!processes.stream().allMatch(Processes::hasEnded)) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            Futures.backOff(PAUSE);
        }
        return true;
    }
}
