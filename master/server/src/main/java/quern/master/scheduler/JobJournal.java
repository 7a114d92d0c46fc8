package quern.master.scheduler;

import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.job.AttemptId;
import quern.common.job.AttemptInfo;
import quern.common.job.JobSpec;
import quern.common.job.JobStatus;
import quern.master.journal.Table;
import quern.master.loop.Environment;
import quern.master.splits.Split;

/**
 * What the scheduler stores, and under which keys. Starting an attempt stores nothing: after a restart the workers say
 * what they run and hold.
 */
final class JobJournal {
    /** A job that has not ended. {@code fences} has one for each stage, once the job is planned. */
    record JobRecord(
            JobSpec spec, long submittedMillis, int run, Job.@Nullable Plan plan, List<Long> fences, int restarts) {}

    /** Consecutive splits of one stage. */
    record SplitPage(int stage, List<Split> splits) {}

    // Each key is a job's id, or starts with one and a slash, except that workers are stored under their node's id.
    static final Table<JobRecord> JOBS = new Table<>('J', JobRecord.class);
    static final Table<SplitPage> SPLITS = new Table<>('S', SplitPage.class);
    static final Table<Commit> COMMITS = new Table<>('C', Commit.class);
    static final Table<AttemptInfo> ATTEMPTS = new Table<>('A', AttemptInfo.class);
    static final Table<JobStatus> ENDED = new Table<>('E', JobStatus.class);
    static final Table<NodeRef> WORKERS = new Table<>('W', NodeRef.class);

    private static final int DELETIONS_PER_EVENT = 1000;

    private final Environment environment;

    JobJournal(Environment environment) {
        this.environment = environment;
    }

    static String jobOf(String key) {
        return key.substring(0, key.indexOf('/'));
    }

    static String pagePrefix(String job, int run) {
        return job + "/" + run + "/";
    }

    private static String pageKey(String job, int run, int page) {
        return pagePrefix(job, run) + HexFormat.of().toHexDigits(page);
    }

    private static String commitKey(Task task) {
        return task.job().id + "/" + task.stage.index + "/" + task.index;
    }

    private static String attemptKey(AttemptId attempt) {
        return attempt.job() + "/" + HexFormat.of().toHexDigits(attempt.serial());
    }

    void save(Job job) {
        List<Long> fences = job.stages.stream().map(stage -> stage.fence).toList();
        environment.put(
                JOBS, job.id, new JobRecord(job.spec, job.submittedMillis, job.run, job.plan, fences, job.restarts));
    }

    void save(Job job, int page, SplitPage splits) {
        environment.put(SPLITS, pageKey(job.id, job.run, page), splits);
    }

    void save(Task task, Commit commit) {
        environment.put(COMMITS, commitKey(task), commit);
    }

    void save(AttemptInfo ended) {
        environment.put(ATTEMPTS, attemptKey(ended.id()), ended);
    }

    /** Replaces all that is stored of a job, but for its attempts, with how it ended. */
    void end(Job job, JobStatus status) {
        environment.put(ENDED, job.id, status);
        environment.delete(JOBS, job.id);
        if (job.plan != null) {
            deletePages(job, job.plan.run(), job.plan.pages());
        }
        for (Stage stage : job.stages) {
            delete(COMMITS, stage.tasks.size(), i -> commitKey(stage.tasks.get(i)));
        }
    }

    void deletePages(Job job, int run, int pages) {
        delete(SPLITS, pages, page -> pageKey(job.id, run, page));
    }

    void forget(String job, AttemptLog log) {
        environment.delete(ENDED, job);
        delete(
                ATTEMPTS,
                log.entries().size(),
                i -> attemptKey(log.entries().get(i).id()));
    }

    /** Deletes in steps. What a restart leaves of them is found again when the journal is loaded. */
    void delete(Table<?> table, int count, IntFunction<String> keys) {
        int left = Math.max(0, count - DELETIONS_PER_EVENT);
        for (int i = left; i < count; i++) {
            environment.delete(table, keys.apply(i));
        }
        if (left > 0) {
            environment.later(() -> delete(table, left, keys));
        }
    }
}
