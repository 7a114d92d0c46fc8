package quern.worker.runner;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.settings.Settings;
import quern.common.settings.Units;
import quern.common.settings.WorkerSettings;
import quern.worker.shuffle.ShuffleFetcher;

/** How a runner's JVM is started, and how its memory is divided so that all of it stays within the setting. */
final class RunnerJvm {
    private static final Logger LOG = LoggerFactory.getLogger(RunnerJvm.class);
    private static final long MIB = 1 << 20;

    /** Classes, compiled code, the compiler's arenas, stacks and the JVM's own library. */
    private static final long NATIVE_BYTES = 112 * MIB;

    private static final long DIRECT_BYTES = 16 * MIB;
    private static final long DIRECT_BYTES_PER_SLOT = 36 * MIB + ShuffleFetcher.MAX_BUFFERED_BYTES;
    private static final long MIN_HEAP_BYTES_PER_SLOT = 32 * MIB;
    private static final long YOUNG_BYTES_PER_SLOT = 64 * MIB;
    private static final int DEBUG_PORTS = 500;

    /** The launcher's cache of loaded and linked classes, which a JVM with a debugger cannot use. */
    private static final @Nullable String START_CACHE = System.getProperty("quern.cache");

    private final int slots;
    private final long memoryBytes;
    private final int firstDebugPort;

    RunnerJvm(Settings settings, int slots) {
        this.slots = slots;
        memoryBytes = settings.get(WorkerSettings.RUNNER_MEMORY);
        firstDebugPort = settings.get(WorkerSettings.RUNNER_DEBUG_PORT);
        if (memoryBytes > 0 && memoryBytes < leastBytes()) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    "Setting runner-memory: " + Units.formatSize(memoryBytes) + " is too little for " + slots
                            + " slots. Give at least " + leastBytes() / MIB + "MiB, or use fewer slots.");
        }
    }

    static long mostSlots(long memoryBytes) {
        return (memoryBytes - NATIVE_BYTES - DIRECT_BYTES) / (DIRECT_BYTES_PER_SLOT + MIN_HEAP_BYTES_PER_SLOT);
    }

    boolean takesDebugger() {
        return firstDebugPort > 0;
    }

    long heapBytes() {
        long rest = totalBytes() - NATIVE_BYTES - directBytes();
        // The collector's tables grow with the heap.
        return (rest - rest / 32) / MIB * MIB;
    }

    /**
     * The engine's few huge arrays go straight to the parallel collector's old generation and stay there, and its
     * write barrier is the cheapest. The heap has its full size from the start, so that growing costs no collection;
     * pages that are never touched cost nothing.
     *
     * @param shared whether attempts share it. A full heap is then nobody's in particular, and ends the process
     */
    List<String> command(Path directory, boolean shared) {
        long heapBytes = heapBytes();
        List<String> command = new ArrayList<>(List.of(
                "setsid",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-XX:ParallelGCThreads=" + Math.min(slots, Runtime.getRuntime().availableProcessors()),
                "-Xms" + heapBytes,
                "-Xmx" + heapBytes,
                "-Xmn" + Math.min(heapBytes / 4, slots * YOUNG_BYTES_PER_SLOT),
                "-XX:MaxDirectMemorySize=" + directBytes(),
                "-XX:+UseTransparentHugePages",
                // Code that runs for each record passes these in a moment; the rest is not worth optimising.
                "-XX:Tier4InvocationThreshold=100000",
                "-XX:Tier4MinInvocationThreshold=20000",
                "-XX:Tier4CompileThreshold=200000",
                "-XX:Tier4BackEdgeThreshold=400000",
                "-XX:-UsePerfData",
                "-Xlog:disable",
                "-XX:-OmitStackTraceInFastThrow",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + directory));
        if (shared) {
            command.add("-XX:+ExitOnOutOfMemoryError");
        }
        if (takesDebugger()) {
            command.add("-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=" + debugAddress());
        } else if (START_CACHE != null) {
            // Compiled by the cache's profiles, the engine's scans ran at a third of their speed.
            command.addAll(
                    List.of("-XX:AOTCache=" + START_CACHE, "-XX:+UnlockDiagnosticVMOptions", "-XX:-AOTReplayTraining"));
        }
        command.addAll(List.of("-cp", classPath(), RunnerMain.class.getName()));
        return command;
    }

    private long totalBytes() {
        if (memoryBytes > 0) {
            return memoryBytes;
        }
        return Math.max(
                leastBytes(), Math.min(slots * 1024L * MIB, Machine.here().memoryBytes() / 2));
    }

    private long leastBytes() {
        return NATIVE_BYTES + directBytes() + slots * MIN_HEAP_BYTES_PER_SLOT;
    }

    private long directBytes() {
        return DIRECT_BYTES + slots * DIRECT_BYTES_PER_SLOT;
    }

    private static String classPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    private Address debugAddress() {
        for (int port = firstDebugPort; port < firstDebugPort + DEBUG_PORTS; port++) {
            try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                LOG.info("The next runner takes a debugger at {}", Address.loopback(port));
                return Address.loopback(port);
            } catch (IOException taken) {
                LOG.debug("Port {} is taken", port);
            }
        }
        throw new QuernException(ErrorCode.IO, "No port from " + firstDebugPort + " up is free for a debugger.");
    }
}
