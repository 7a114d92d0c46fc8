package quern.master.scheduler;

import java.util.LinkedHashMap;
import java.util.SequencedCollection;
import org.jspecify.annotations.Nullable;
import quern.common.job.JobStatus;
import quern.common.settings.SchedulerSettings;
import quern.common.settings.Settings;
import quern.master.loop.Environment;

/** The jobs that ended lately. The oldest go when there are too many, or too many attempts among them. */
final class History {
    record Entry(JobStatus status, AttemptLog log) {
        long endMillis() {
            return status.submittedMillis() + status.millis();
        }
    }

    private static final int MAX_ATTEMPTS = 500_000;

    private final Environment environment;
    private final JobJournal journal;
    private final int maxJobs;
    private final long maxAgeMillis;
    private final LinkedHashMap<String, Entry> entries = new LinkedHashMap<>();
    private long attempts;

    History(Environment environment, JobJournal journal, Settings settings) {
        this.environment = environment;
        this.journal = journal;
        this.maxJobs = settings.get(SchedulerSettings.HISTORY_JOBS);
        this.maxAgeMillis = settings.get(SchedulerSettings.HISTORY_AGE).toMillis();
    }

    /** Add jobs in the order in which they ended. */
    void add(Entry entry) {
        entries.put(entry.status.id(), entry);
        attempts += entry.log.entries().size();
    }

    @Nullable
    Entry find(String id) {
        return entries.get(id);
    }

    SequencedCollection<Entry> all() {
        return entries.sequencedValues();
    }

    void tick() {
        while (!entries.isEmpty()) {
            Entry oldest = entries.firstEntry().getValue();
            boolean crowded = entries.size() > maxJobs || (attempts > MAX_ATTEMPTS && entries.size() > 1);
            if (!crowded && environment.nowMillis() - oldest.endMillis() <= maxAgeMillis) {
                return;
            }
            entries.remove(oldest.status.id());
            attempts -= oldest.log.entries().size();
            journal.forget(oldest.status.id(), oldest.log);
        }
    }
}
