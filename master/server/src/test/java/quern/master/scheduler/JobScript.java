package quern.master.scheduler;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.common.job.JobOptions;
import quern.common.job.JobSpec;
import quern.common.job.Program;
import quern.common.job.StageSpec;
import quern.common.job.StageSpec.Sink;
import quern.common.job.StageSpec.Splitting;
import quern.common.job.TaskFailure;

/**
 * A simulated job: its stages, and how its tasks behave. Records are numbers, one for each {@link #RECORD_BYTES} of input.
 * Every stage passes all of its records on, so what the output must hold follows from the graph alone.
 */
final class JobScript {
    static final long RECORD_BYTES = 8 << 20;

    /** An attempt, as the script sees it. */
    record Run(AttemptId id, String node, boolean alone) {}

    /** How an attempt ends if it does not succeed. */
    record Mishap(TaskFailure.Blame blame, boolean runnerDied) {}

    final List<StageSpec> stages = new ArrayList<>();

    /** The stages that send each record to a random partition, and broadcast a random number, on every run. */
    final Set<Integer> erratic = new HashSet<>();

    ToLongFunction<Run> millis = _ -> 200;
    Function<Run, @Nullable Mishap> mishap = _ -> null;
    ToIntFunction<Run> skips = _ -> 0;

    /** Whether every record has the same key. */
    boolean skewed;

    int reducers;
    long splitBytes;
    boolean backups = true;
    int skipBadRecords;

    static JobScript mapOnly(String input) {
        return new JobScript().map(input, Splitting.ORDERED, Sink.FILES);
    }

    static JobScript mapReduce(String input) {
        return new JobScript().map(input, Splitting.ORDERED, Sink.SHUFFLE).reduce(List.of(0), Sink.FILES);
    }

    /** Reduces in a row, each reading the one before. */
    static JobScript chain(String input, int reduces) {
        JobScript script = new JobScript().map(input, Splitting.ORDERED, Sink.SHUFFLE);
        for (int i = 0; i < reduces; i++) {
            script.reduce(List.of(i), i == reduces - 1 ? Sink.FILES : Sink.SHUFFLE);
        }
        return script;
    }

    JobScript map(String input, Splitting splitting, Sink sink, Integer... broadcasts) {
        stages.add(new StageSpec("map", List.of(input), splitting, List.of(), List.of(broadcasts), sink, 0));
        return this;
    }

    JobScript reduce(List<Integer> shuffles, Sink sink, Integer... broadcasts) {
        stages.add(new StageSpec("reduce", List.of(), Splitting.ORDERED, shuffles, List.of(broadcasts), sink, 0));
        return this;
    }

    JobSpec spec(String name, String output) {
        Program program =
                new Program("Simulated", List.of(), output, Map.of(), "UTF-8", null, null, List.of(), List.of());
        JobOptions options = new JobOptions(reducers, splitBytes, 0, false, backups, skipBadRecords, 0);
        return new JobSpec(name, program, List.copyOf(stages), "", output, options);
    }

    /** The records that start in a range of the file with this path. */
    static List<Long> records(String path, long offset, long length) {
        List<Long> records = new ArrayList<>();
        for (long i = Math.ceilDiv(offset, RECORD_BYTES); i * RECORD_BYTES < offset + length; i++) {
            records.add(((long) path.hashCode() << 20) + i);
        }
        return records;
    }

    long key(long record) {
        return skewed ? 0 : Math.floorMod(record, 61);
    }

    /** The records that pass through a stage in a run without faults, given those of each input. */
    List<Long> expected(int stage, Function<String, List<Long>> input) {
        List<Long> records = new ArrayList<>();
        stages.get(stage).paths().forEach(path -> records.addAll(input.apply(path)));
        stages.get(stage).shuffles().forEach(source -> records.addAll(expected(source, input)));
        return records;
    }
}
