package quern.worker;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that owns a worker's state. Once it is closed, what is given to it is dropped. */
final class WorkerThread implements Executor {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerThread.class);

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("worker").daemon().factory(), new ThreadPoolExecutor.DiscardPolicy());

    @Override
    public void execute(Runnable step) {
        after(Duration.ZERO, step);
    }

    void after(Duration pause, Runnable step) {
        thread.schedule(logged(step), pause.toNanos(), TimeUnit.NANOSECONDS);
    }

    void every(Duration interval, Runnable step) {
        thread.scheduleWithFixedDelay(logged(step), interval.toNanos(), interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Runs one last step, and waits for it. */
    void close(Runnable last) {
        if (!thread.isShutdown()) {
            CompletableFuture.runAsync(
                            () -> {
                                last.run();
                                thread.shutdownNow();
                            },
                            this)
                    .join();
        }
    }

    private static Runnable logged(Runnable step) {
        return () -> {
            try {
                step.run();
            } catch (RuntimeException e) {
                LOG.error("A step of the worker failed", e);
            }
        };
    }
}
