package quern.master.scheduler;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.common.job.AttemptInfo;
import quern.common.job.InputRange;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.job.WorkProtocol;
import quern.master.loop.Environment;

/** Starts and ends attempts, keeping the task, the job, the worker and the journal in step. */
final class Attempts {
    private final Environment environment;
    private final JobJournal journal;
    private final Consumer<Worker> onFreeSlot;

    Attempts(Environment environment, JobJournal journal, Consumer<Worker> onFreeSlot) {
        this.environment = environment;
        this.journal = journal;
        this.onFreeSlot = onFreeSlot;
    }

    void start(Task task, Worker worker) {
        Job job = task.job();
        AttemptId id = new AttemptId(job.id, task.stage.index, task.index, job.takeSerial());
        List<InputRange> ranges = task.split == null ? List.of() : job.files.inputs.locate(task.split);
        WorkProtocol.Assignment assignment = new WorkProtocol.Assignment(id, ranges, task.alone);
        if (Mailbox.canCarry(assignment)) {
            worker.mailbox.start(assignment);
            track(id, task, worker);
        } else {
            job.fail(
                    TaskFailure.Blame.INPUT,
                    "One map would read too many files or chunks, from "
                            + ranges.getFirst().file().path()
                            + " on. Give a --split-size, or store the input in larger chunks.");
        }
    }

    /** Takes note of an attempt that runs on the worker. */
    void track(AttemptId id, Task task, Worker worker) {
        long now = environment.nowMillis();
        Attempt attempt = new Attempt(id, task, worker, !task.running.isEmpty(), now);
        attempt.logIndex = task.job().log.add(attempt.info(RunState.RUNNING, null, now));
        task.job().running.put(id, attempt);
        task.stage.add(attempt);
        worker.running.add(attempt);
        worker.outputs.putIfAbsent(task.job(), new ArrayList<>());
    }

    /** For an attempt that its worker has reported on. */
    void end(Attempt attempt, RunState state, @Nullable TaskFailure failure) {
        Job job = attempt.task.job();
        AttemptInfo info = attempt.info(state, failure, environment.nowMillis());
        job.log.end(attempt.logIndex, info);
        journal.save(info);
        Tallies.ended(info);
        job.running.remove(attempt.id);
        attempt.task.stage.remove(attempt);
        attempt.worker.running.remove(attempt);
        onFreeSlot.accept(attempt.worker);
    }

    void kill(Attempt attempt, String reason) {
        attempt.worker.mailbox.kill(attempt.id);
        end(attempt, RunState.KILLED, new TaskFailure(TaskFailure.Blame.NOBODY, reason, "", null));
    }

    void killAll(Collection<Attempt> attempts, String reason) {
        List.copyOf(attempts).forEach(attempt -> kill(attempt, reason));
    }
}
