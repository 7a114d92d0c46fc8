package quern.engine.task;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.common.error.QuernException;
import quern.common.job.JobSpec;
import quern.common.job.TaskFailure;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol.Assignment;
import quern.common.job.WorkProtocol.JobBrief;
import quern.common.settings.EngineSettings;
import quern.common.settings.Settings;
import quern.engine.failure.Failures;
import quern.engine.failure.TaskAbort;
import quern.engine.input.BadRecords;
import quern.engine.memory.Loan;
import quern.engine.memory.TaskMemory;
import quern.engine.plan.ContextLoader;
import quern.engine.plan.JobLoader;
import quern.engine.plan.PlannedJob;
import quern.engine.plan.Stage;

/** Runs one slot's attempts, one after another, in memory that it keeps between them. */
public final class TaskRunner {
    private static final long MIN_BUDGET_BYTES = 4 << 10;

    /** Offsets into a buffer are ints. */
    private static final long MAX_BUDGET_BYTES = 2040L << 20;

    private final Slot slot;
    private volatile @Nullable Attempt running;

    public TaskRunner(long memoryBytes, Settings settings) {
        this(memoryBytes, settings, () -> Loan.UNCHECKED);
    }

    public TaskRunner(long memoryBytes, Settings settings, Supplier<Loan> loans) {
        long budgetBytes = Math.clamp(memoryBytes, MIN_BUDGET_BYTES, MAX_BUDGET_BYTES);
        slot = new Slot(
                budgetBytes,
                new TaskMemory(Math.max(budgetBytes, 1 << 20)),
                Math.toIntExact(settings.get(EngineSettings.MAX_LINE)),
                loans);
    }

    /** Runs the attempt on this thread. The result has no written files: the environment knows those. */
    public TaskResult run(ClassLoader loader, JobBrief job, Assignment assignment, TaskEnvironment environment)
            throws TaskFailedException {
        try (var _ = new ContextLoader(loader)) {
            return run(() -> plan(job.spec(), loader), job, assignment, environment);
        }
    }

    /** Runs the attempt with a planner that gives fresh functions each time. */
    public TaskResult run(
            Supplier<PlannedJob> planner, JobBrief job, Assignment assignment, TaskEnvironment environment)
            throws TaskFailedException {
        try {
            BadRecords badRecords = new BadRecords(job.spec().options().skipBadRecords());
            while (true) {
                Stage stage = planner.get().graph().get(assignment.attempt().stage());
                Attempt attempt = new Attempt(job, assignment, stage, environment, slot, badRecords);
                running = attempt;
                Optional<TaskResult> result = new StageSink(attempt, slot.budgetBytes()).run();
                slot.memory().reclaim();
                if (result.isPresent()) {
                    return result.get();
                }
            }
        } catch (TaskAbort e) {
            slot.memory().clear();
            throw new TaskFailedException(e.failure(), e.corruptSource(), e);
        } catch (Throwable e) {
            slot.memory().clear();
            throw new TaskFailedException(Failures.of(e, recordAtHand()), null, e);
        } finally {
            running = null;
        }
    }

    /** The input record that the running attempt's code has. Any thread may ask. */
    public TaskFailure.@Nullable BadRecord recordAtHand() {
        Attempt attempt = running;
        return attempt == null ? null : attempt.recordAtHand();
    }

    /** A number that changes with each record that the running attempt reads. Any thread may ask. */
    public long activity() {
        Attempt attempt = running;
        return attempt == null ? 0 : attempt.activity();
    }

    private static PlannedJob plan(JobSpec spec, ClassLoader loader) {
        String problem;
        try {
            PlannedJob planned = JobLoader.plan(spec.program(), loader);
            if (planned.fingerprint().equals(spec.fingerprint())) {
                return planned;
            }
            problem = spec.program().className()
                    + " gave this node another plan than it gave at submission. A plan may depend only on its arguments.";
        } catch (QuernException e) {
            problem = e.getMessage();
        }
        throw TaskAbort.of(new TaskFailure(TaskFailure.Blame.CODE, problem, "", null));
    }
}
