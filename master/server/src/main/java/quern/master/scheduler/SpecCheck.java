package quern.master.scheduler;

import java.util.List;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobOptions;
import quern.common.job.JobSpec;
import quern.common.job.StageSpec;
import quern.common.job.StageSpec.Sink;
import quern.master.splits.SplitPlanner;

/** Refuses a job that is malformed or beyond the scheduler's limits, before anything is stored. */
final class SpecCheck {
    static final int MAX_MAPS = 1_000_000;
    private static final int MAX_REDUCES = 1_000_000;
    private static final int MAX_PARTITIONS = 100_000;
    private static final int MAX_STAGES = 1000;

    private SpecCheck() {}

    static void check(JobSpec spec) {
        JobOptions options = spec.options();
        require(
                options.reducers() >= 0 && options.reducers() <= MAX_PARTITIONS,
                "A job can have from 1 to " + MAX_PARTITIONS + " reducers, not " + options.reducers() + ".");
        require(options.splitBytes() >= 0, "The split size cannot be negative.");
        require(options.skipBadRecords() >= 0, "The number of records to skip cannot be negative.");
        List<StageSpec> stages = spec.stages();
        require(
                !stages.isEmpty() && stages.size() <= MAX_STAGES,
                "A job can have from 1 to " + MAX_STAGES + " stages, not " + stages.size() + ".");
        for (int i = 0; i < stages.size(); i++) {
            checkStage(stages.get(i), stages.subList(0, i), i == stages.size() - 1, options);
        }
        long reduces = stages.stream()
                .filter(stage -> !stage.shuffles().isEmpty())
                .mapToLong(stage -> partitionsOf(stages.get(stage.shuffles().getFirst()), options))
                .sum();
        require(
                reduces <= MAX_REDUCES,
                "This job's stages would have " + reduces + " reduces, and the limit is " + MAX_REDUCES
                        + ". Give fewer --reducers.");
    }

    private static void checkStage(StageSpec stage, List<StageSpec> earlier, boolean last, JobOptions options) {
        String name = "Stage '" + stage.name() + "'";
        require(stage.paths().isEmpty() != stage.shuffles().isEmpty(), name + " must read either files or shuffles.");
        require((stage.sink() == Sink.FILES) == last, name + " must write the output if, and only if, it is the last.");
        require(
                stage.partitions() >= 0 && stage.partitions() <= MAX_PARTITIONS,
                name + " can have from 1 to " + MAX_PARTITIONS + " partitions, not " + stage.partitions() + ".");
        require(
                allHave(Sink.SHUFFLE, stage.shuffles(), earlier)
                        && allHave(Sink.BROADCAST, stage.broadcasts(), earlier),
                name + " reads what no earlier stage writes.");
        long partitionCounts = stage.shuffles().stream()
                .map(source -> partitionsOf(earlier.get(source), options))
                .distinct()
                .count();
        require(partitionCounts <= 1, name + " reads shuffles with different numbers of partitions.");
    }

    /** 0 if that is left to the cluster. */
    private static int partitionsOf(StageSpec stage, JobOptions options) {
        return stage.partitions() == 0 ? options.reducers() : stage.partitions();
    }

    private static boolean allHave(Sink sink, List<Integer> sources, List<StageSpec> earlier) {
        return sources.stream()
                .allMatch(source -> source >= 0
                        && source < earlier.size()
                        && earlier.get(source).sink() == sink);
    }

    /** Needs the files' sizes, so it comes after pinning. */
    static void checkSplitSize(JobSpec spec, JobFiles files) {
        long splitBytes = spec.options().splitBytes();
        if (splitBytes > 0) {
            long maps = spec.stages().stream()
                    .filter(stage -> stage.splitting() != StageSpec.Splitting.SAMPLED)
                    .mapToLong(stage -> SplitPlanner.countExact(files.readBy(stage), stage.splitting(), splitBytes))
                    .sum();
            require(maps <= MAX_MAPS, tooManyMaps(maps));
        }
    }

    static String tooManyMaps(long maps) {
        return "This job would have " + maps + " maps, and the limit is " + MAX_MAPS + ". Give a larger --split-size.";
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new QuernException(ErrorCode.INVALID, message);
        }
    }
}
