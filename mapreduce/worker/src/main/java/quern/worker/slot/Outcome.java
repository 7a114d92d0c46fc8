package quern.worker.slot;

import org.jspecify.annotations.Nullable;
import quern.common.job.TaskFailure;
import quern.common.job.TaskResult;

/**
 * How an attempt ended. Exactly one of result and failure is set.
 *
 * @param spoiled whether it left its runner unfit for more work
 * @param runnerDied whether its runner died under it
 */
public record Outcome(@Nullable TaskResult result, @Nullable TaskFailure failure, boolean spoiled, boolean runnerDied) {
    static Outcome succeeded(TaskResult result) {
        return new Outcome(result, null, false, false);
    }

    public static Outcome failed(TaskFailure failure) {
        return new Outcome(null, failure, false, false);
    }

    public static Outcome failed(TaskFailure.Blame blame, String message) {
        return failed(new TaskFailure(blame, message, "", null));
    }

    Outcome spoilingRunner() {
        return new Outcome(result, failure, true, runnerDied);
    }
}
