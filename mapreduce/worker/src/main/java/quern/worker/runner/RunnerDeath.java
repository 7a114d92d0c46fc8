package quern.worker.runner;

import static java.util.Objects.requireNonNull;

import quern.common.job.TaskFailure;
import quern.worker.slot.Outcome;

/** Why the attempts of a runner process have no outcome. */
final class RunnerDeath extends RuntimeException {
    private final String lastOutput;
    private final boolean started;

    RunnerDeath(String message, String lastOutput, boolean started) {
        super(message);
        this.lastOutput = lastOutput;
        this.started = started;
    }

    /** Only an attempt that had the runner to itself is known to have killed it. */
    Outcome outcome(boolean alone) {
        TaskFailure.Blame blame =
                !started ? TaskFailure.Blame.NODE : alone ? TaskFailure.Blame.CODE : TaskFailure.Blame.NOBODY;
        return new Outcome(null, new TaskFailure(blame, requireNonNull(getMessage()), lastOutput, null), true, started);
    }
}
