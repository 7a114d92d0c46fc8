package quern.common.job;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands.
 *
 * @param counters of the attempts that were committed, so each task counts once
 * @param locality how many committed maps ran at each distance from their input
 * @param waitingFor why none of its tasks can run, if that is so
 * @param notes what the user should know, such as a partition far heavier than the rest
 */
public record JobStatus(
        String id,
        String name,
        String output,
        RunState state,
        long submittedMillis,
        long millis,
        List<Stage> stages,
        Map<String, Long> counters,
        Map<Locality, Integer> locality,
        @Nullable String waitingFor,
        @Nullable Failure failure,
        List<TaskFailure.BadRecord> skipped,
        List<String> notes) {

    /** How far it is, from 0 to 1, with each stage counting the same. */
    public double fraction() {
        return stages.stream().mapToDouble(Stage::fraction).average().orElse(0);
    }

    /** {@code fraction} counts the progress of running tasks too. */
    public record Stage(String name, int tasks, int running, int done, double fraction) {}

    /** The cause of a job's failure, with the attempt and node if one was at fault. */
    public record Failure(
            TaskFailure cause,
            @Nullable AttemptId attempt,
            @Nullable String node) {}
}
