package quern.master.scheduler;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import quern.common.cluster.MasterClient;
import quern.common.job.JobStatus;
import quern.common.rpc.Call;
import quern.master.loop.Environment;

/** The clients that wait for a job's end. */
final class Watchers {
    private record Watcher(Job job, Call<JobStatus> call, long deadlineMillis) {}

    private final Environment environment;
    private final Statuses statuses;
    private final List<Watcher> watchers = new ArrayList<>();

    Watchers(Environment environment, Statuses statuses) {
        this.environment = environment;
        this.statuses = statuses;
    }

    void add(Job job, long waitMillis, Call<JobStatus> call) {
        if (waitMillis <= 0) {
            call.reply(statuses.of(job));
        } else {
            long millis = Math.min(waitMillis, MasterClient.LONG_POLL.toMillis());
            watchers.add(new Watcher(job, call, environment.nowMillis() + millis));
        }
    }

    void ended(JobStatus status) {
        answer(watcher -> watcher.job.id.equals(status.id()), _ -> status);
    }

    void tick() {
        answer(watcher -> watcher.deadlineMillis <= environment.nowMillis(), statuses::of);
    }

    private void answer(Predicate<Watcher> isDue, Function<Job, JobStatus> status) {
        watchers.stream().filter(isDue).forEach(watcher -> watcher.call.reply(status.apply(watcher.job)));
        watchers.removeIf(isDue);
    }
}
