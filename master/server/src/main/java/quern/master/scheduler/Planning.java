package quern.master.scheduler;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.common.job.StageSpec;
import quern.common.job.StageSpec.Splitting;
import quern.common.job.TaskFailure;
import quern.master.splits.ReducerCount;
import quern.master.splits.Sample;
import quern.master.splits.Split;
import quern.master.splits.SplitPlanner;

/** Plans one job's splits and journals them, in steps that are short however large its input is. */
final class Planning {
    private static final int RANGES_PER_STEP = 2000;

    private record Reading(List<String> paths, Splitting splitting) {}

    private final Job job;
    private final JobJournal journal;
    private final Map<String, Integer> slots;
    private final int reducers;
    private final Map<Reading, List<Split>> planned = new HashMap<>();
    private final List<List<Split>> splitsByStage = new ArrayList<>();
    private @Nullable SplitPlanner planner;
    private int savedSplits;
    private int pages;
    private long maps;

    /** {@code slots} has those of each working node, and is not empty. */
    Planning(Job job, JobJournal journal, Map<String, Integer> slots) {
        this.job = job;
        this.journal = journal;
        this.slots = slots;
        this.reducers = job.spec.options().reducers() > 0 ? job.spec.options().reducers() : defaultReducers();
    }

    private int defaultReducers() {
        ReducerCount count = new ReducerCount();
        for (StageSpec stage : job.spec.stages()) {
            if (stage.sink() == StageSpec.Sink.SHUFFLE && stage.splitting() != Splitting.SAMPLED) {
                count.add(job.files.readBy(stage), stage.splitting() == Splitting.COMBINED);
            }
        }
        return count.forSlots(
                Math.clamp(slots.values().stream().mapToLong(n -> n).sum(), 1, Integer.MAX_VALUE));
    }

    /** Tells whether planning is over. A small job takes one step. */
    boolean step() {
        if (job.ended) {
            journal.deletePages(job, job.run, pages);
            return true;
        }
        while (splitsByStage.size() < job.spec.stages().size()) {
            List<Split> splits = cut(job.spec.stages().get(splitsByStage.size()));
            if (splits == null) {
                return false;
            }
            if (maps + splits.size() > SpecCheck.MAX_MAPS) {
                job.fail(TaskFailure.Blame.INPUT, SpecCheck.tooManyMaps(maps + splits.size()));
                return false;
            }
            if (!savePage(splits)) {
                return false;
            }
            splitsByStage.add(splits);
            maps += splits.size();
            savedSplits = 0;
        }
        job.planned(new Job.Plan(reducers, job.run, pages), splitsByStage::get);
        journal.save(job);
        return true;
    }

    /** The stage's splits, or null if they need more steps. */
    private @Nullable List<Split> cut(StageSpec stage) {
        if (stage.paths().isEmpty()) {
            return List.of();
        }
        Reading reading = new Reading(stage.paths(), stage.splitting());
        if (stage.splitting() == Splitting.SAMPLED) {
            return planned.computeIfAbsent(reading, _ -> List.of(Sample.of(job.files.readBy(stage), reducers)));
        }
        if (!planned.containsKey(reading)) {
            if (planner == null) {
                long exactBytes = job.spec.options().splitBytes();
                planner = new SplitPlanner(
                        job.files.inputs, job.files.readBy(stage), stage.splitting(), exactBytes, slots);
            }
            if (planner.advance(RANGES_PER_STEP)) {
                planned.put(reading, planner.finish());
                planner = null;
            }
        }
        return planned.get(reading);
    }

    /** Tells whether all the splits are journaled now. */
    private boolean savePage(List<Split> splits) {
        int first = savedSplits;
        for (int ranges = 0; ranges < RANGES_PER_STEP && savedSplits < splits.size(); savedSplits++) {
            ranges += splits.get(savedSplits).ranges().size();
        }
        if (savedSplits > first) {
            List<Split> page = List.copyOf(splits.subList(first, savedSplits));
            journal.save(job, pages++, new JobJournal.SplitPage(splitsByStage.size(), page));
        }
        return savedSplits == splits.size();
    }
}
