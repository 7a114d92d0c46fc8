package quern.worker.slot;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.JobSpec;
import quern.common.job.TaskFailure;
import quern.common.job.TaskFailure.Blame;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Done;
import quern.common.settings.Units;
import quern.common.settings.WorkerSettings;
import quern.engine.task.TaskFailedException;
import quern.engine.task.TaskRunner;
import quern.worker.log.AttemptLog;
import quern.worker.log.PrintRouter;

/** One attempt in a slot: its thread runs it, and others watch it and may stop it. */
final class RunningAttempt {
    /** How long code that was interrupted has to give way, before its runner is given up. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    /** Given up when the heap is full, so that there is room to say so. */
    @SuppressWarnings("UnusedVariable")
    private static volatile byte @Nullable [] reserve = new byte[2 << 20];

    private record Seat(Thread thread, TaskRunner engine) {}

    private final SlotContext context;
    private final Runner.OpenJob job;
    private final Runner.RunAttempt request;
    private final Duration timeout;
    private final Pulse pulse;
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();

    // Guarded by this.
    private @Nullable Seat seat;
    private @Nullable TaskFailure verdict;
    private long activitySeen;
    private Duration stillFor = Duration.ZERO;

    RunningAttempt(SlotContext context, Runner.OpenJob job, Runner.RunAttempt request) {
        this.context = context;
        this.job = job;
        this.request = request;
        JobSpec spec = job.brief().spec();
        long timeoutMillis = spec.options().taskTimeoutMillis();
        timeout = timeoutMillis > 0
                ? Duration.ofMillis(timeoutMillis)
                : context.settings().get(WorkerSettings.TASK_TIMEOUT);
        pulse = new Pulse(!spec.stages().get(request.id().stage()).shuffles().isEmpty());
    }

    CompletableFuture<Outcome> outcome() {
        return outcome;
    }

    WorkProtocol.Progress progress() {
        return pulse.of(request.id());
    }

    /** Runs the attempt on this thread. The result is to be announced with {@link #end}. */
    Outcome run(TaskRunner engine, Supplier<ClassLoader> classes, OutputStream console) {
        if (!sit(engine)) {
            return Outcome.failed(Blame.NOBODY, "The attempt was stopped.");
        }
        Path logFile = request.log();
        try (OutputStream log = logFile == null ? null : new AttemptLog(logFile);
                AttemptEnvironment environment = new AttemptEnvironment(context, job, request, pulse)) {
            PrintRouter.enter(log == null ? console : log);
            TaskResult result = engine.run(classes.get(), job.brief(), request.assignment(), environment);
            // This throws if the attempt was stopped: code that swallowed the interrupt may have dropped a record.
            pulse.advanced(1);
            return Outcome.succeeded(environment.finish(result));
        } catch (TaskFailedException e) {
            return failed(e);
        } catch (IOException | QuernException e) {
            return Outcome.failed(Blame.NODE, QuernException.from(e).getMessage());
        } catch (RuntimeException | Error e) {
            reserve = null;
            String stack = Stacks.format(List.of(e.getStackTrace()));
            return Outcome.failed(new TaskFailure(Blame.CODE, e.toString(), stack, null))
                    .spoilingRunner();
        } finally {
            rise();
            PrintRouter.leave();
        }
    }

    private Outcome failed(TaskFailedException e) {
        if (e.getCause() instanceof OutOfMemoryError) {
            reserve = null;
            // What filled the heap may still be held, in a static field.
            return Outcome.failed(e.failure()).spoilingRunner();
        }
        AttemptId corrupt = e.corruptSource();
        if (corrupt != null) {
            // Heard first, or the next attempt would be sent to the same bytes.
            var report = new WorkProtocol.ReportFetchFailure(request.id(), List.of(corrupt), true);
            context.master().sendOnce(report).exceptionally(_ -> Done.DONE).join();
        }
        return Outcome.failed(e.failure());
    }

    private synchronized boolean sit(TaskRunner engine) {
        seat = verdict == null ? new Seat(Thread.currentThread(), engine) : null;
        return seat != null;
    }

    private synchronized void rise() {
        seat = null;
        Thread.interrupted();
    }

    /** How a stopped attempt failed says nothing; why it was stopped does. */
    synchronized void end(Outcome own) {
        outcome.complete(
                verdict == null || own.result() != null ? own : new Outcome(null, verdict, own.spoiled(), false));
    }

    void stop() {
        stop(new TaskFailure(Blame.NOBODY, "The attempt was stopped.", "", null));
    }

    private synchronized void stop(TaskFailure reason) {
        if (verdict == null) {
            verdict = reason;
            stillFor = Duration.ZERO;
            pulse.stop();
            if (seat != null) {
                seat.thread().interrupt();
            }
        }
    }

    /** Time is counted in calls to this, so that a pause of the whole process is held against no attempt. */
    synchronized void watch(Duration elapsed, boolean mayTimeOut) {
        if (seat == null) {
            return;
        }
        stillFor = stillFor.plus(elapsed);
        if (verdict != null) {
            if (stillFor.compareTo(GRACE) >= 0) {
                outcome.complete(Outcome.failed(verdict).spoilingRunner());
            }
            return;
        }
        long activity = pulse.beats() + seat.engine().activity();
        if (activity != activitySeen || pulse.awaitsOthers()) {
            activitySeen = activity;
            stillFor = Duration.ZERO;
        } else if (mayTimeOut && stillFor.compareTo(timeout) >= 0) {
            stop(new TaskFailure(
                    Blame.HANG,
                    "The task made no progress for " + Units.formatDuration(timeout)
                            + ". If it needs longer, raise --task-timeout.",
                    Stacks.format(List.of(seat.thread().getStackTrace())),
                    seat.engine().recordAtHand()));
        }
    }

    /** Fails the attempt if its thread is in {@code System.exit}, from which it will never return. */
    synchronized boolean failIfExiting() {
        Seat taken = seat;
        if (taken == null) {
            return false;
        }
        Optional<String> stack = Stacks.ofExit(taken.thread().getStackTrace());
        stack.map(frames -> new TaskFailure(
                        Blame.CODE,
                        "The job's code called System.exit.",
                        frames,
                        taken.engine().recordAtHand()))
                .ifPresent(failure -> outcome.complete(Outcome.failed(failure).spoilingRunner()));
        return stack.isPresent();
    }
}
