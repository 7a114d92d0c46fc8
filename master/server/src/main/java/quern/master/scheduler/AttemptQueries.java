package quern.master.scheduler;

import java.util.List;
import java.util.function.UnaryOperator;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.AttemptInfo;
import quern.common.job.JobProtocol;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.rpc.Routes;
import quern.master.loop.Environment;

/** Answers users' questions about a job's attempts, a page at a time. */
final class AttemptQueries {
    private static final int PAGE_SIZE = 2000;

    private final Environment environment;
    private final Jobs jobs;
    private final History history;
    private final UnaryOperator<String> resolve;

    /** {@code resolve} turns the start of a job's id into the whole. */
    AttemptQueries(Environment environment, Jobs jobs, History history, UnaryOperator<String> resolve) {
        this.environment = environment;
        this.jobs = jobs;
        this.history = history;
        this.resolve = resolve;
    }

    void route(Routes routes) {
        routes.answer(JobProtocol.ListAttempts.class, this::list)
                .answer(JobProtocol.FollowAttempts.class, this::follow)
                .answer(JobProtocol.GetAttempt.class, this::get);
    }

    private List<AttemptInfo> list(JobProtocol.ListAttempts request) {
        return page(logOf(resolve.apply(request.job())).entries(), request.from()).stream()
                .map(this::current)
                .toList();
    }

    private JobProtocol.AttemptNews follow(JobProtocol.FollowAttempts request) {
        String id = resolve.apply(request.job());
        List<AttemptInfo> ended = logOf(id).ended();

        // Another master has loaded the attempts in another order.
        String prefix = environment.epoch() + ".";
        int from = request.cursor().startsWith(prefix) ? position(request.cursor(), prefix, ended.size()) : 0;
        List<AttemptInfo> page = page(ended, from);
        int next = from + page.size();
        boolean more = next < ended.size();

        Job job = jobs.find(id);
        List<AttemptInfo> running = job == null || more
                ? List.of()
                : job.running.values().stream().map(this::current).toList();
        return new JobProtocol.AttemptNews(
                from == 0, page.stream().map(AttemptQueries::brief).toList(), running, more, prefix + next);
    }

    private static int position(String cursor, String prefix, int limit) {
        try {
            return Math.clamp(Long.parseLong(cursor.substring(prefix.length())), 0, limit);
        } catch (NumberFormatException e) {
            throw new QuernException(ErrorCode.INVALID, "The cursor is not one that a reply gave.", e);
        }
    }

    private AttemptInfo get(JobProtocol.GetAttempt request) {
        String id = resolve.apply(request.job());
        return logOf(id).entries().stream()
                .filter(info -> info.id().serial() == request.serial())
                .findFirst()
                .map(this::current)
                .orElseThrow(() -> new QuernException(
                        ErrorCode.NOT_FOUND, "Job " + id + " has no attempt " + request.serial() + "."));
    }

    private AttemptLog logOf(String id) {
        History.Entry ended = history.find(id);
        return ended != null ? ended.log() : jobs.get(id).log;
    }

    private static List<AttemptInfo> page(List<AttemptInfo> all, int from) {
        int first = Math.clamp(from, 0, all.size());
        return all.subList(first, Math.min(all.size(), first + PAGE_SIZE));
    }

    private AttemptInfo current(AttemptInfo logged) {
        Attempt running = jobs.running(logged.id());
        return running == null ? logged : current(running);
    }

    private AttemptInfo current(Attempt running) {
        return running.info(RunState.RUNNING, null, environment.nowMillis());
    }

    private static AttemptInfo brief(AttemptInfo info) {
        TaskFailure failure = info.failure();
        return failure == null
                ? info
                : new AttemptInfo(
                        info.id(),
                        info.kind(),
                        info.node(),
                        info.locality(),
                        info.backup(),
                        info.state(),
                        info.startMillis(),
                        info.millis(),
                        new TaskFailure(failure.blame(), failure.message(), "", null),
                        info.work());
    }
}
