package quern.master.scheduler;

import java.util.Map;
import quern.common.job.AttemptInfo;
import quern.common.job.Counters;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.metrics.Tally;

/** What the scheduler counts for the metrics. */
final class Tallies {
    private static final Map<String, Tally> BY_COUNTER = Map.of(
            Counters.INPUT_BYTES, Tally.TASK_INPUT_BYTES,
            Counters.SHUFFLE_BYTES, Tally.TASK_SHUFFLE_BYTES,
            Counters.OUTPUT_BYTES, Tally.TASK_OUTPUT_BYTES,
            Counters.SPILLS, Tally.TASK_SPILLS);

    private Tallies() {}

    static void ended(JobStatus job) {
        Tally.JOBS.add(1, job.state());
        Tally.JOB_SECONDS.add(job.millis(), job.state());
    }

    static void ended(AttemptInfo attempt) {
        RunState state = attempt.state();
        TaskFailure failure = attempt.failure();
        Tally.ATTEMPTS.add(1, attempt.kind(), state);
        Tally.ATTEMPT_SECONDS.add(attempt.millis(), attempt.kind(), state);
        if (attempt.backup()) {
            Tally.BACKUP_ATTEMPTS.add(1, state);
        }
        if (state == RunState.FAILED && failure != null) {
            Tally.ATTEMPT_FAILURES.add(1, failure.blame());
        }
        if (state == RunState.SUCCEEDED && attempt.kind() == AttemptInfo.Kind.MAP) {
            Tally.MAPS.add(1, attempt.locality());
        }
    }

    /** A job's own code may add to these counters too, but no metric may fall. */
    static void committed(Map<String, Long> counters) {
        BY_COUNTER.forEach((name, tally) -> tally.add(Math.max(0, counters.getOrDefault(name, 0L))));
    }
}
