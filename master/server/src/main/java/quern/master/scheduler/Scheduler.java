package quern.master.scheduler;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.JobProtocol;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.job.TaskResult;
import quern.common.job.WorkProtocol;
import quern.common.job.WorkProtocol.AwaitOutputs;
import quern.common.job.WorkProtocol.Enlist;
import quern.common.job.WorkProtocol.PollWork;
import quern.common.job.WorkProtocol.ReportAttempt;
import quern.common.job.WorkProtocol.ReportFetchFailure;
import quern.common.job.WorkProtocol.WorkerHeartbeat;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Routes;
import quern.common.settings.SchedulerSettings;
import quern.common.settings.Settings;
import quern.master.journal.Tables;
import quern.master.loop.Component;
import quern.master.loop.Environment;

/** The master's scheduler: it serves {@link JobProtocol} and {@link WorkProtocol}. */
public final class Scheduler implements Component {
    /** Losing a worker takes time in proportion to what it held, so a rack is lost over a few ticks. */
    private static final int LOSSES_PER_TICK = 20;

    private final Environment environment;
    private final JobStore store;
    private final JobJournal journal;
    private final Workers workers;
    private final Roster roster;
    private final Offers offers = new Offers();
    private final History history;
    private final Watchers watchers;
    private final Jobs jobs;
    private final JobQueries queries;
    private final Failures failures;
    private final FetchFailures fetchFailures;
    private final Commits commits;
    private final Membership membership;
    private final Backups backups;
    private final FairShare fairShare;
    private final ShuffleFeed feed;
    private final Dispatcher dispatcher;
    private final Admission admission;

    public Scheduler(Environment environment, Settings settings, JobStore store) {
        this.environment = environment;
        this.store = store;
        journal = new JobJournal(environment);
        workers = new Workers(environment, store, settings.get(SchedulerSettings.WORKER_TIMEOUT));
        roster = new Roster(environment, settings.get(SchedulerSettings.WORKER_TIMEOUT));
        history = new History(environment, journal, settings);
        Attempts attempts = new Attempts(environment, journal, offers::offer);
        Statuses statuses = new Statuses(environment, workers, roster);
        watchers = new Watchers(environment, statuses);
        Consumer<History.Entry> onEnd = entry -> {
            history.add(entry);
            watchers.ended(entry.status());
        };
        long spentBytes = settings.get(SchedulerSettings.SPENT_SHUFFLE);
        jobs = new Jobs(environment, store, journal, workers, attempts, statuses, onEnd, spentBytes);
        queries = new JobQueries(jobs, history, statuses, watchers);
        failures = new Failures(environment, workers, attempts, settings.get(SchedulerSettings.TASK_ATTEMPTS));
        fetchFailures = new FetchFailures(environment, workers, failures);
        commits = new Commits(environment, store, journal, workers, attempts, failures);
        membership = new Membership(environment, workers, roster, jobs, attempts, failures);
        backups = new Backups(environment, workers);
        Placement placement = new Placement(environment, workers, settings.get(SchedulerSettings.LOCALITY_WAIT));
        fairShare = new FairShare(environment, jobs, workers, placement, settings.get(SchedulerSettings.SLOT_WAIT));
        feed = new ShuffleFeed(environment);
        Duration inputWait = settings.get(SchedulerSettings.INPUT_WAIT);
        dispatcher = new Dispatcher(environment, jobs, workers, attempts, fairShare, offers, feed, roster, inputWait);
        admission = new Admission(environment, store, journal, jobs, history, workers, dispatcher::settle);
    }

    @Override
    public void load(Tables tables) {
        new Recovery(environment, journal, tables, jobs).load(store, history);
        roster.load(tables, !jobs.all().isEmpty());
    }

    @Override
    public void route(Routes routes) {
        queries.route(routes);
        new AttemptQueries(environment, jobs, history, queries::resolve).route(routes);
        new TaskQueries(jobs).route(routes);
        routes.on(JobProtocol.SubmitJob.class, settling((request, call) -> call.reply(admission.submit(request))))
                .on(JobProtocol.KillJob.class, settling(this::kill))
                .on(Enlist.class, settling(this::enlist))
                .on(PollWork.class, settling(this::poll))
                .on(ReportAttempt.class, settling(this::report))
                .on(AwaitOutputs.class, settling(this::awaitOutputs))
                .on(ReportFetchFailure.class, settling(this::fetchFailed))
                .answer(WorkerHeartbeat.class, this::heartbeat)
                .answer(JobProtocol.CountSlots.class, _ -> workers.slotsInUse())
                .onDisconnect(this::disconnected);
    }

    private <Q, R> Routes.Handler<Q, R> settling(Routes.Handler<Q, R> handler) {
        return (request, call) -> {
            handler.handle(request, call);
            settle();
        };
    }

    private void settle() {
        if (roster.completesNow()) {
            admission.resume();
        }
        if (roster.isComplete()) {
            admission.startPlanning();
        }
        dispatcher.settle();
    }

    @Override
    public void tick() {
        workers.tick().stream().limit(LOSSES_PER_TICK).forEach(worker -> membership.lose(worker, "stopped answering"));
        for (Job job : jobs.all()) {
            job.stages.forEach(backups::findStragglers);
            job.changed();
        }
        fairShare.tick();
        if (!jobs.all().isEmpty()) {
            offers.offerAll(workers.all());
        }
        if (fairShare.mayPreempt()) {
            offers.reconsiderAll(workers.all());
        }
        feed.tick();
        history.tick();
        settle();
        watchers.tick();
    }

    private void kill(JobProtocol.KillJob request, Call<Done> call) {
        Job job = jobs.find(queries.resolve(request.job()));
        if (job != null) {
            jobs.end(job, RunState.KILLED);
        }
        call.reply(Done.DONE);
    }

    private void enlist(Enlist request, Call<Long> call) {
        membership.enlist(request, call.connection());
        call.reply(environment.epoch());
    }

    private void poll(PollWork request, Call<WorkProtocol.Work> call) {
        Worker worker = workers.get(request.worker(), request.epoch());
        worker.connection = call.connection();
        worker.mailbox.poll(request.received(), call, environment.nowMillis());
        offers.offer(worker);
    }

    private Done heartbeat(WorkerHeartbeat request) {
        Worker worker = workers.get(request.worker(), request.epoch());
        worker.heardMillis = environment.nowMillis();
        for (WorkProtocol.Progress progress : request.attempts()) {
            Attempt attempt = jobs.running(progress.attempt());
            if (attempt != null) {
                attempt.progress(progress, environment.nowMillis());
            }
        }
        return Done.DONE;
    }

    private void disconnected(long connection) {
        List<Worker> gone = workers.all().stream()
                .filter(worker -> worker.connection == connection)
                .toList();
        if (!gone.isEmpty()) {
            gone.forEach(worker -> membership.lose(worker, "lost its connection to the master"));
            settle();
        }
    }

    private void report(ReportAttempt report, Call<Done> call) {
        Worker worker = workers.get(report.worker());
        Attempt attempt = jobs.running(report.attempt());
        TaskResult result = report.result();
        TaskFailure failure = report.failure();
        if (attempt == null || attempt.worker != worker) {
            // Late or repeated. The write of one that was committed has ended, so this frees nothing of it.
            if (result != null && result.written() != null) {
                store.discard(result.written());
            }
        } else if (result != null) {
            commits.succeeded(attempt, result);
        } else if (failure != null) {
            failures.failed(attempt, failure, report.runnerDied());
        } else {
            throw new QuernException(ErrorCode.INVALID, "A report needs a result or a failure.");
        }
        call.reply(Done.DONE);
    }

    private void awaitOutputs(AwaitOutputs request, Call<WorkProtocol.Outputs> call) {
        AttemptId reducer = request.reducer();
        feed.await(jobs.get(reducer.job()).stage(reducer.stage()), request.cursor(), call);
    }

    private void fetchFailed(ReportFetchFailure report, Call<Done> call) {
        Job job = jobs.find(report.reducer().job());
        if (job != null) {
            fetchFailures.reported(job, report);
        }
        call.reply(Done.DONE);
    }
}
