package quern.master.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptInfo;
import quern.master.journal.Table;
import quern.master.journal.Tables;
import quern.master.loop.Environment;
import quern.master.scheduler.JobJournal.JobRecord;
import quern.master.splits.Split;

/** Rebuilds jobs and history from the journal. Shuffle output counts as lost until its worker enlists. */
final class Recovery {
    private final Environment environment;
    private final JobJournal journal;
    private final Tables tables;
    private final Jobs jobs;
    private final Map<String, JobRecord> records = new HashMap<>();

    Recovery(Environment environment, JobJournal journal, Tables tables, Jobs jobs) {
        this.environment = environment;
        this.journal = journal;
        this.tables = tables;
        this.jobs = jobs;
    }

    void load(JobStore store, History history) {
        tables.scan(JobJournal.JOBS, records::put);
        records.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> entry.getValue().submittedMillis()))
                .forEach(entry -> {
                    JobRecord stored = entry.getValue();
                    JobFiles files = new JobFiles(store.pinned(entry.getKey()), store);
                    jobs.add(entry.getKey(), stored.spec(), stored.submittedMillis(), stored.run() + 1, files);
                });
        loadPlans();
        scan(JobJournal.COMMITS, this::restoreCommit);

        Map<String, History.Entry> ended = new LinkedHashMap<>();
        tables.scan(JobJournal.ENDED, (id, status) -> ended.put(id, new History.Entry(status, new AttemptLog())));
        scan(
                JobJournal.ATTEMPTS,
                (_, info) -> restoreAttempt(info, ended.get(info.id().job())));
        ended.values().stream()
                .sorted(Comparator.comparingLong(History.Entry::endMillis))
                .forEach(history::add);
    }

    private void loadPlans() {
        Map<String, Map<Integer, List<Split>>> splits = new HashMap<>();
        scan(JobJournal.SPLITS, (key, page) -> {
            String id = JobJournal.jobOf(key);
            JobRecord stored = records.get(id);
            if (stored == null
                    || stored.plan() == null
                    || !key.startsWith(JobJournal.pagePrefix(id, stored.plan().run()))) {
                return false;
            }
            splits.computeIfAbsent(id, _ -> new HashMap<>())
                    .computeIfAbsent(page.stage(), _ -> new ArrayList<>())
                    .addAll(page.splits());
            return true;
        });
        for (Job job : jobs.all()) {
            JobRecord stored = requireNonNull(records.get(job.id));
            job.restarts = stored.restarts();
            if (stored.plan() != null) {
                Map<Integer, List<Split>> byStage = requireNonNull(splits.get(job.id));
                job.planned(stored.plan(), stage -> byStage.getOrDefault(stage, List.of()));
                job.stages.forEach(stage -> stage.fence = stored.fences().get(stage.index));
            }
        }
    }

    private boolean restoreCommit(String key, Commit commit) {
        Job job = jobs.find(JobJournal.jobOf(key));
        Task task = job == null ? null : job.task(commit.attempt());
        if (task != null && commit.attempt().serial() >= task.stage.fence) {
            task.stage.commit(task, commit);
        }
        return job != null;
    }

    private boolean restoreAttempt(AttemptInfo info, History.@Nullable Entry ended) {
        Job job = jobs.find(info.id().job());
        if (job != null) {
            job.log.add(info);
            job.accountedFor.add(info.id().serial());
        } else if (ended != null) {
            ended.log().add(info);
        }
        return job != null || ended != null;
    }

    /** Visits a table, and later deletes the records that the visitor has no use for. */
    private <V> void scan(Table<V> table, BiPredicate<String, V> isOfUse) {
        List<String> leftovers = new ArrayList<>();
        tables.scan(table, (key, value) -> {
            if (!isOfUse.test(key, value)) {
                leftovers.add(key);
            }
        });
        if (!leftovers.isEmpty()) {
            environment.later(() -> journal.delete(table, leftovers.size(), leftovers::get));
        }
    }
}
