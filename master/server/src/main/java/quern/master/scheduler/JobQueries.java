package quern.master.scheduler;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobProtocol;
import quern.common.job.JobStatus;
import quern.common.job.JobSummary;
import quern.common.rpc.Call;
import quern.common.rpc.Routes;

/** Answers users' questions about jobs, running or ended, named by id or by the start of one. */
final class JobQueries {
    private final Jobs jobs;
    private final History history;
    private final Statuses statuses;
    private final Watchers watchers;

    JobQueries(Jobs jobs, History history, Statuses statuses, Watchers watchers) {
        this.jobs = jobs;
        this.history = history;
        this.statuses = statuses;
        this.watchers = watchers;
    }

    void route(Routes routes) {
        routes.on(JobProtocol.WatchJob.class, this::watch)
                .answer(JobProtocol.ListJobs.class, _ -> list())
                .answer(JobProtocol.PageJobs.class, this::page);
    }

    /** The id of the one job that starts with these characters. */
    String resolve(String prefix) {
        if (jobs.find(prefix) != null || history.find(prefix) != null) {
            return prefix;
        }
        String start = prefix.toLowerCase(Locale.ROOT);
        List<String> matches = Stream.concat(
                        jobs.all().stream().map(job -> job.id),
                        history.all().stream().map(entry -> entry.status().id()))
                .filter(id -> !start.isEmpty() && id.startsWith(start))
                .limit(5)
                .toList();
        if (matches.isEmpty()) {
            throw new QuernException(
                    ErrorCode.NOT_FOUND, "There is no job '" + prefix + "'. 'quern jobs' lists those that are known.");
        }
        if (matches.size() > 1) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "Several jobs start with '" + prefix + "', such as " + String.join(", ", matches)
                            + ". Give more of the id.");
        }
        return matches.getFirst();
    }

    private void watch(JobProtocol.WatchJob request, Call<JobStatus> call) {
        String id = resolve(request.job());
        History.Entry ended = history.find(id);
        if (ended != null) {
            call.reply(ended.status());
        } else {
            watchers.add(jobs.get(id), request.waitMillis(), call);
        }
    }

    private List<JobStatus> list() {
        return Stream.concat(
                        history.all().stream().map(History.Entry::status),
                        jobs.all().stream().map(statuses::of))
                .sorted(Comparator.comparingLong(JobStatus::submittedMillis))
                .toList();
    }

    private JobProtocol.JobPage page(JobProtocol.PageJobs request) {
        int from = Math.max(0, request.from());
        int count = Math.clamp(request.count(), 0, JobProtocol.PageJobs.MAX_COUNT);
        List<Job> underWay = List.copyOf(jobs.all()).reversed();
        Stream<JobStatus> ended = history.all().reversed().stream()
                .skip(Math.max(0, from - underWay.size()))
                .map(History.Entry::status);

        List<JobSummary> page = Stream.concat(underWay.stream().skip(from).map(statuses::of), ended)
                .limit(count)
                .map(JobSummary::of)
                .toList();
        return new JobProtocol.JobPage(page, underWay.size() + history.all().size());
    }
}
