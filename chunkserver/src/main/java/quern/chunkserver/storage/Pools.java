package quern.chunkserver.storage;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The chunk server's threads. */
public final class Pools {
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(5);

    private Pools() {}

    public static ExecutorService fixed(String name, int threads) {
        return Executors.newFixedThreadPool(
                threads, Thread.ofPlatform().name(name + "-", 1).daemon().factory());
    }

    /** Lets queued work end, but does not wait for ever on a hung disk. */
    public static void finish(ExecutorService pool) {
        pool.shutdown();
        try {
            pool.awaitTermination(STOP_PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    public static void interrupt(ExecutorService pool) {
        pool.shutdownNow();
        finish(pool);
    }
}
