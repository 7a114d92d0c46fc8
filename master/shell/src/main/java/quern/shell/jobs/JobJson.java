package quern.shell.jobs;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptInfo;
import quern.common.job.JobStatus;
import quern.common.job.Locality;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;

/** A job as {@code --json} prints it. */
record JobJson(
        String id,
        String name,
        RunState state,
        long millis,
        String output,
        Map<String, Long> counters,
        List<JobStatus.Stage> stages,
        @Nullable String waitingFor,
        @Nullable String error,
        List<TaskFailure.BadRecord> skipped,
        List<String> notes,
        List<Attempt> attempts) {

    record Attempt(
            int stage,
            AttemptInfo.Kind kind,
            int task,
            String node,
            Locality locality,
            boolean backup,
            RunState state,
            long startMillis,
            long millis,
            @Nullable String error) {
        static Attempt of(AttemptInfo info) {
            TaskFailure failure = info.failure();
            return new Attempt(
                    info.id().stage(),
                    info.kind(),
                    info.id().task(),
                    info.node(),
                    info.locality(),
                    info.backup(),
                    info.state(),
                    info.startMillis(),
                    info.millis(),
                    failure == null ? null : failure.message());
        }
    }

    static JobJson of(JobStatus job, List<AttemptInfo> attempts) {
        JobStatus.Failure failure = job.failure();
        return new JobJson(
                job.id(),
                job.name(),
                job.state(),
                job.millis(),
                job.output(),
                new TreeMap<>(job.counters()),
                job.stages(),
                job.waitingFor(),
                failure == null ? null : failure.cause().message(),
                job.skipped(),
                job.notes(),
                attempts.stream().map(Attempt::of).toList());
    }
}
