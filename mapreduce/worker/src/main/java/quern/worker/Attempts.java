package quern.worker;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.StageSpec;
import quern.common.job.TaskFailure.Blame;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Done;
import quern.common.store.WriteProtocol;
import quern.worker.disk.WorkDirectories;
import quern.worker.log.LogStore;
import quern.worker.runner.RunnerFactory;
import quern.worker.runner.RunnerPool;
import quern.worker.shuffle.MapOutputs;
import quern.worker.slot.Outcome;
import quern.worker.slot.Runner;
import quern.worker.slot.SlotContext;

/**
 * Takes each attempt from its assignment, through a runner, to the master's answer to its report, and keeps what
 * their jobs need on this node. Used from the worker's thread.
 */
final class Attempts {
    private static final Duration REPORT_PAUSE = Duration.ofMillis(100);

    /** How long a heartbeat waits for the runners' news. */
    private static final long PROGRESS_WAIT_MILLIS = 100;

    private final SlotContext context;
    private final WorkProtocol.WorkerId worker;
    private final WorkerThread thread;
    private final RunnerPool runners;
    private final MapOutputs outputs;
    private final ShippedFiles shipped;
    private final @Nullable LogStore logs;

    private final Map<String, CompletableFuture<Runner.OpenJob>> jobs = new HashMap<>();

    /** Those that are under way, or whose report has not been answered. An attempt that is killed leaves at once. */
    private final Map<AttemptId, WorkProtocol.Progress> live = new HashMap<>();

    Attempts(
            SlotContext context,
            WorkProtocol.WorkerId worker,
            WorkerThread thread,
            RunnerFactory factory,
            MapOutputs outputs,
            @Nullable LogStore logs) {
        this.context = context;
        this.worker = worker;
        this.thread = thread;
        this.outputs = outputs;
        this.logs = logs;
        runners = new RunnerPool(factory, thread, context.settings());
        shipped = new ShippedFiles(context, Thread::startVirtualThread);
    }

    void apply(WorkProtocol.Work work) {
        work.kill().forEach(this::kill);
        work.start().forEach(this::start);
        for (WorkProtocol.StageId stage : work.released()) {
            outputs.deleteIf(output -> output.job().equals(stage.job()) && output.stage() == stage.stage());
        }
        work.endedJobs().forEach(this::endJob);
    }

    List<AttemptId> list() {
        return List.copyOf(live.keySet());
    }

    /** How the attempts stand. A runner that is slow to say is represented by what it said last. */
    CompletableFuture<List<WorkProtocol.Progress>> progress() {
        CompletableFuture<?>[] answers = runners.progress().stream()
                .map(answer -> answer.thenAcceptAsync(
                        news -> news.forEach(progress -> live.replace(progress.attempt(), progress)), thread))
                .toArray(CompletableFuture<?>[]::new);
        return CompletableFuture.allOf(answers)
                .orTimeout(PROGRESS_WAIT_MILLIS, TimeUnit.MILLISECONDS)
                .handleAsync((_, _) -> List.copyOf(live.values()), thread);
    }

    /** A new master hears of a job here only through its attempts and outputs, and would never say that it ended. */
    void forgetJobsWithoutTrace() {
        Set<String> traceless = new HashSet<>(jobs.keySet());
        live.keySet().forEach(attempt -> traceless.remove(attempt.job()));
        traceless.forEach(this::forgetJob);
    }

    void expire() {
        runners.expire();
        shipped.expire();
    }

    void close() {
        live.clear();
        runners.close();
    }

    private void start(WorkProtocol.Assignment assignment) {
        AttemptId id = assignment.attempt();
        if (live.putIfAbsent(id, WorkProtocol.Progress.ofStarting(id)) != null) {
            return;
        }
        CompletableFuture<Runner.OpenJob> job = jobs.get(id.job());
        if (job == null || job.isCompletedExceptionally()) {
            job = openJob(id.job(), !assignment.alone());
            jobs.put(id.job(), job);
        }
        job.whenCompleteAsync(
                (opened, failure) -> {
                    if (failure == null) {
                        launch(opened, assignment);
                    } else {
                        report(id, cannotStart(failure));
                    }
                },
                thread);
    }

    private CompletableFuture<Runner.OpenJob> openJob(String job, boolean shareRunner) {
        return context.master()
                .send(new WorkProtocol.DescribeJob(job))
                .thenComposeAsync(
                        brief -> {
                            if (!jobs.containsKey(job)) {
                                throw new QuernException(ErrorCode.CANCELLED, "The job has ended.");
                            }
                            CompletableFuture<Runner.OpenJob> opened = shipped.open(job, brief);
                            if (shareRunner) {
                                runners.warm(brief.spec().program().jars());
                            }
                            return opened;
                        },
                        thread);
    }

    private void launch(Runner.OpenJob job, WorkProtocol.Assignment assignment) {
        AttemptId id = assignment.attempt();
        if (!live.containsKey(id)) {
            return;
        }
        StageSpec stage = job.brief().spec().stages().get(id.stage());
        try {
            WorkDirectories.AttemptPaths paths = context.directories().place(id);
            runners.run(job, new Runner.RunAttempt(assignment, paths, logs == null ? null : logs.pathOf(id)))
                    .thenAccept(outcome -> finish(id, stage, paths, outcome));
            if (runners.isWarm(id)) {
                // From here its silence is slowness, and counts towards a backup.
                live.replace(
                        id, new WorkProtocol.Progress(id, 0, !stage.shuffles().isEmpty(), 0));
            }
        } catch (RuntimeException e) {
            report(id, cannotStart(e));
        }
    }

    private static Outcome cannotStart(Throwable failure) {
        QuernException cause = QuernException.from(failure);
        Blame blame = cause.code() == ErrorCode.INVALID ? Blame.INPUT : Blame.NODE;
        return Outcome.failed(blame, "Cannot start the task: " + cause.getMessage());
    }

    private void finish(AttemptId id, StageSpec stage, WorkDirectories.AttemptPaths paths, Outcome outcome) {
        TaskResult result = outcome.result();
        boolean wanted = live.replace(id, new WorkProtocol.Progress(id, 1, false, 0)) != null;
        if (wanted && result != null && stage.sink() == StageSpec.Sink.SHUFFLE) {
            outputs.add(id, paths.output());
        } else {
            WorkDirectories.discard(paths.output());
        }
        if (!wanted && result != null && result.written() != null) {
            context.master().send(new WriteProtocol.AbortWrite(result.written().write()));
        }
        report(id, outcome);
        WorkDirectories.discard(paths.directory());
    }

    private void report(AttemptId id, Outcome outcome) {
        if (!live.containsKey(id)) {
            return;
        }
        var report =
                new WorkProtocol.ReportAttempt(worker, id, outcome.result(), outcome.failure(), outcome.runnerDied());
        CompletableFuture<Done> answer;
        try {
            answer = context.master().sendOnce(report);
        } catch (QuernException tooLarge) {
            report(id, Outcome.failed(Blame.INPUT, "The task has too much to report, such as skipped records."));
            return;
        }
        answer.whenCompleteAsync(
                (_, failure) -> {
                    if (failure == null) {
                        live.remove(id);
                    } else {
                        thread.after(REPORT_PAUSE, () -> report(id, outcome));
                    }
                },
                thread);
    }

    private void kill(AttemptId id) {
        live.remove(id);
        runners.stop(id);
        outputs.delete(id);
    }

    private void endJob(String job) {
        list().stream().filter(attempt -> attempt.job().equals(job)).forEach(this::kill);
        outputs.deleteIf(output -> output.job().equals(job));
        forgetJob(job);
    }

    private void forgetJob(String job) {
        jobs.remove(job);
        runners.forget(job);
        shipped.release(job);
    }
}
