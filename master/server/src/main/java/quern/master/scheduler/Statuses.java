package quern.master.scheduler;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.job.JobStatus;
import quern.common.job.Locality;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.common.settings.Units;
import quern.master.loop.Environment;
import quern.master.splits.SourceFile;

/** Describes jobs to their users. */
final class Statuses {
    private static final int MAX_SKIPPED_LISTED = 1000;
    private static final long LARGE_UNSPLITTABLE_BYTES = 128 << 20;

    /** A partition is worth a note when it is this many times the mean of the others, and large enough to matter. */
    private static final int HEAVY_RATIO = 4;

    private static final long MIN_HEAVY_BYTES = 1 << 20;

    private final Environment environment;
    private final Workers workers;
    private final Roster roster;

    Statuses(Environment environment, Workers workers, Roster roster) {
        this.environment = environment;
        this.workers = workers;
        this.roster = roster;
    }

    JobStatus of(Job job) {
        return of(job, job.log.entries().isEmpty() ? RunState.WAITING : RunState.RUNNING);
    }

    JobStatus of(Job job, RunState state) {
        Map<String, Long> counters = new TreeMap<>();
        Map<Locality, Integer> locality = new TreeMap<>();
        for (Stage stage : job.stages) {
            stage.totals.counters.forEach((name, value) -> counters.merge(name, value, Long::sum));
            if (stage.isMap()) {
                stage.totals.locality.forEach((distance, maps) -> locality.merge(distance, maps, Integer::sum));
            }
        }
        return new JobStatus(
                job.id,
                job.spec.name(),
                job.spec.output(),
                state,
                job.submittedMillis,
                Math.max(0, environment.nowMillis() - job.submittedMillis),
                job.stages.stream().map(Statuses::of).toList(),
                counters,
                locality,
                state.ended() ? null : waitingFor(job),
                job.failure,
                state.ended() ? skipped(job) : List.of(),
                notes(job, state));
    }

    private static JobStatus.Stage of(Stage stage) {
        int done = stage.wanted && !stage.job.ended ? stage.done() : stage.totals.commits;
        double underWay = stage.running.stream()
                .filter(attempt -> attempt == attempt.task.running.getFirst())
                .mapToDouble(Attempt::fraction)
                .sum();
        int tasks = stage.tasks.size();
        return new JobStatus.Stage(stage.spec.name(), tasks, stage.running.size(), done, (done + underWay) / tasks);
    }

    private @Nullable String waitingFor(Job job) {
        if (!job.running.isEmpty()) {
            return null;
        }
        if (!roster.isComplete()) {
            return "the nodes to report to the restarted master";
        }
        if (workers.all().stream().noneMatch(workers::takesWork)) {
            return "a live node to run tasks on";
        }
        if (job.unreadable != null) {
            return "a node with a replica of " + job.unreadable;
        }
        if (workers.all().stream().noneMatch(worker -> worker.hasFreeSlot() && workers.suits(worker, job))) {
            return "a free slot, since other jobs hold them all";
        }
        return job.wantsSlot() ? "a slot on a node that holds its input" : null;
    }

    private static List<TaskFailure.BadRecord> skipped(Job job) {
        return job.stages.stream()
                .filter(stage -> stage.totals.skippedRecords > 0)
                .flatMap(stage -> stage.tasks.stream())
                .flatMap(task -> task.commit == null ? Stream.empty() : task.commit.skipped().stream())
                .limit(MAX_SKIPPED_LISTED)
                .toList();
    }

    private static List<String> notes(Job job, RunState state) {
        List<String> notes = new ArrayList<>();
        SourceFile whole = job.files.largestUnsplittable;
        if (whole != null && whole.size() >= LARGE_UNSPLITTABLE_BYTES) {
            notes.add(whole.path() + " is compressed and cannot be split, so one task reads all its "
                    + Units.formatSize(whole.size())
                    + ". Store it as several files, or uncompressed, to use more slots.");
        }
        if (job.restarts > 0) {
            notes.add("A lost task gave different output when it ran again, so the stages after it started over.");
        }
        long skipped = job.stages.stream()
                .mapToLong(stage -> stage.totals.skippedRecords)
                .sum();
        if (skipped > MAX_SKIPPED_LISTED) {
            notes.add("Of " + skipped + " skipped records, the first " + MAX_SKIPPED_LISTED + " are listed.");
        }
        if (state == RunState.SUCCEEDED) {
            job.stages.stream().filter(stage -> !stage.isMap()).forEach(stage -> noteHeavyPartition(stage, notes));
        }
        return notes;
    }

    private static void noteHeavyPartition(Stage stage, List<String> notes) {
        long[] bytes = stage.tasks.stream()
                .mapToLong(task -> task.commit == null ? 0 : task.commit.inputBytes())
                .toArray();
        int heaviest = 0;
        for (int i = 1; i < bytes.length; i++) {
            heaviest = bytes[i] > bytes[heaviest] ? i : heaviest;
        }
        if (bytes.length == 1 || bytes[heaviest] < MIN_HEAVY_BYTES) {
            return;
        }
        long othersMean = (Arrays.stream(bytes).sum() - bytes[heaviest]) / (bytes.length - 1);
        if (bytes[heaviest] >= HEAVY_RATIO * othersMean) {
            notes.add("Partition " + heaviest + " of stage '" + stage.spec.name() + "' is far heavier than the rest: "
                    + Units.formatSize(bytes[heaviest]) + " against a mean of " + Units.formatSize(othersMean)
                    + ". A few keys probably have most of the values.");
        }
    }
}
