package quern.worker.slot;

import static java.util.Objects.requireNonNull;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol;
import quern.common.settings.EngineSettings;
import quern.common.settings.WorkerSettings;
import quern.engine.plan.JobLoader;
import quern.engine.task.TaskRunner;

/** Runs attempts on threads of this process, each with an engine whose memory is kept from task to task. */
public final class Slots implements Runner {
    private static final Logger LOG = LoggerFactory.getLogger(Slots.class);
    private static final Duration WATCH_INTERVAL = Duration.ofMillis(250);
    private static final long MAX_TASK_MEMORY = 1L << 30;

    /**
     * The process that the slots are in.
     *
     * @param console takes what attempts without a log print
     * @param spoiledBy hears first of an attempt that has left the process unfit, and may revise its outcome
     */
    public record Host(OutputStream console, UnaryOperator<Outcome> spoiledBy) {}

    /** Each job has classes of its own, so that nothing in a static field reaches the next job. */
    private static final class Job {
        private final OpenJob spec;
        private @Nullable ClassLoader classes;

        Job(OpenJob spec) {
            this.spec = spec;
        }

        synchronized ClassLoader classes() {
            if (classes == null) {
                classes = JobLoader.classLoader(spec.jars());
            }
            return classes;
        }

        synchronized void close() {
            if (!spec.jars().isEmpty() && classes instanceof Closeable jars) {
                try {
                    jars.close();
                } catch (IOException e) {
                    LOG.warn("Cannot close the jars of job {}: {}", spec.id(), e.toString());
                }
            }
        }
    }

    private final SlotContext context;
    private final long taskMemory;
    private final Host host;
    private final ExecutorService threads;
    private final ScheduledExecutorService watchdog =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("watchdog", true));
    private final Deque<TaskRunner> idleEngines = new ConcurrentLinkedDeque<>();
    private final Map<String, Job> jobs = new ConcurrentHashMap<>();
    private final Map<AttemptId, RunningAttempt> attempts = new ConcurrentHashMap<>();

    /** Engines get half of each slot's share of the heap; the rest is for the job's own code. */
    public Slots(SlotContext context, int count, long heapBytes, Host host) {
        this.context = context;
        this.host = host;
        long chosen = context.settings().get(EngineSettings.TASK_MEMORY);
        taskMemory = chosen > 0 ? chosen : Math.min(heapBytes / count / 2, MAX_TASK_MEMORY);
        threads = Executors.newFixedThreadPool(
                count, Thread.ofPlatform().name("slot-", 0).daemon().factory());
        boolean mayTimeOut = context.settings().get(WorkerSettings.RUNNER_DEBUG_PORT) == 0;
        watchdog.scheduleWithFixedDelay(
                () -> attempts.values().forEach(attempt -> attempt.watch(WATCH_INTERVAL, mayTimeOut)),
                WATCH_INTERVAL.toMillis(),
                WATCH_INTERVAL.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void open(OpenJob job) {
        jobs.put(job.id(), new Job(job));
    }

    @Override
    public CompletableFuture<Outcome> run(RunAttempt request) {
        Job job = requireNonNull(jobs.get(request.id().job()));
        RunningAttempt attempt = new RunningAttempt(context, job.spec, request);
        attempts.put(request.id(), attempt);
        threads.execute(() -> {
            // The engine used last comes first, so that no more memory is touched than the load needs.
            TaskRunner engine = Objects.requireNonNullElseGet(
                    idleEngines.pollFirst(), () -> new TaskRunner(taskMemory, context.settings()));
            Outcome outcome = attempt.run(engine, job::classes, host.console());
            idleEngines.addFirst(engine);
            attempts.remove(request.id());
            attempt.end(outcome);
        });
        return attempt.outcome()
                .thenApply(outcome -> outcome.spoiled() ? host.spoiledBy().apply(outcome) : outcome);
    }

    @Override
    public void stop(AttemptId id) {
        RunningAttempt attempt = attempts.get(id);
        if (attempt != null) {
            attempt.stop();
        }
    }

    @Override
    public CompletableFuture<List<WorkProtocol.Progress>> progress() {
        return CompletableFuture.completedFuture(
                attempts.values().stream().map(RunningAttempt::progress).toList());
    }

    @Override
    public void forget(String id) {
        Job job = jobs.remove(id);
        if (job != null) {
            job.close();
        }
    }

    /** For a shutdown hook: fails the attempts whose code called {@code System.exit}, and says if there were any. */
    public boolean failExiting() {
        boolean found = false;
        for (RunningAttempt attempt : attempts.values()) {
            found |= attempt.failIfExiting();
        }
        return found;
    }

    @Override
    public boolean isAlive() {
        return !threads.isShutdown();
    }

    /** A thread cannot be ended from outside, so one that ignores its interrupt is left behind. */
    @Override
    public void close() {
        threads.shutdown();
        watchdog.shutdownNow();
        for (RunningAttempt attempt : attempts.values()) {
            attempt.stop();
            attempt.outcome().cancel(false);
        }
        jobs.keySet().forEach(this::forget);
    }

    /** After {@link #close}, waits for the attempts' threads to have let go of their files. */
    public void awaitStopped(Duration patience) {
        try {
            threads.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
