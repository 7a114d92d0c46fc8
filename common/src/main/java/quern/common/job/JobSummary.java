package quern.common.job;

import org.jspecify.annotations.Nullable;

/** A job's line in a list. {@code running} counts attempts. */
public record JobSummary(
        String id,
        String name,
        String output,
        RunState state,
        long submittedMillis,
        long millis,
        double fraction,
        int running,
        @Nullable String waitingFor) {

    public static JobSummary of(JobStatus job) {
        return new JobSummary(
                job.id(),
                job.name(),
                job.output(),
                job.state(),
                job.submittedMillis(),
                job.millis(),
                job.fraction(),
                job.stages().stream().mapToInt(JobStatus.Stage::running).sum(),
                job.waitingFor());
    }
}
