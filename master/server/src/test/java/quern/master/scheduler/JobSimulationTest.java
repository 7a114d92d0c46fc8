package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import quern.common.job.AttemptInfo;
import quern.common.job.JobProtocol;
import quern.common.job.RunState;
import quern.common.job.StageSpec.Sink;
import quern.common.job.StageSpec.Splitting;
import quern.common.job.TaskFailure.Blame;
import quern.common.settings.SchedulerSettings;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol;
import quern.master.journal.Table;

/**
 * Random graphs of stages run side by side while faults strike. Every job must end, each record must count once, and
 * nothing may be left behind. {@code -Dquern.seeds=N} runs more seeds, and {@code -Dquern.seed=N} runs one again.
 */
class JobSimulationTest {
    /** Patient enough that faults alone fail no job. */
    private static final Settings SETTINGS =
            Settings.DEFAULTS.with(SchedulerSettings.TASK_ATTEMPTS, "20").with(SchedulerSettings.INPUT_WAIT, "10m");

    private static final long STORM_MILLIS = 60_000;
    private static final long CLEAN_UP_MILLIS = 200_000;
    private static final List<String> INPUTS = List.of("/a", "/b");

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("quern.master.sim.StoreSimulationTest#seeds")
    void everyJobEndsAndEachRecordCountsOnce(long seed) {
        try {
            play(seed);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Jobs went wrong with -Dquern.seed=" + seed + ": " + e.getMessage(), e);
        }
    }

    @Test
    void theSeedDecidesEveryAttempt() {
        assertThat(play(3)).isEqualTo(play(3)).isNotEqualTo(play(4));
    }

    private static List<AttemptInfo> play(long seed) {
        RandomGenerator random = new SplittableRandom(seed);
        Settings settings = SETTINGS.with(SchedulerSettings.SPENT_SHUFFLE, random.nextBoolean() ? "0" : "2GiB");
        JobCluster cluster =
                new JobCluster(seed, settings, random.nextInt(2, 7), random.nextInt(1, 3), random.nextInt(1, 4));
        INPUTS.forEach(path -> cluster.put(path, random.nextInt(1, 4), random.nextInt(12)));
        JobFaults faults = new JobFaults(cluster);
        cluster.timeline.after(STORM_MILLIS, faults::end);

        List<String> sound = new ArrayList<>();
        for (int i = random.nextInt(1, 5); i > 0; i--) {
            sound.add(cluster.submit(randomScript(random)));
            cluster.timeline.runFor(random.nextInt(8000));
        }
        JobScript broken = randomScript(random);
        broken.mishap = run -> run.id().task() == 0 ? new JobScript.Mishap(Blame.CODE, false) : null;
        String doomed = cluster.submit(broken, "/doomed");
        String killed = cluster.submit(randomScript(random), "/killed");
        INPUTS.forEach(path -> cluster.store.call(new FileProtocol.Remove(path, false, true)));
        cluster.timeline.runFor(random.nextInt(5000));
        cluster.store.call(new JobProtocol.KillJob(killed));

        sound.forEach(cluster::verify);
        assertThat(cluster.end(doomed).state()).isEqualTo(RunState.FAILED);
        assertThat(cluster.exists("/doomed")).isFalse();
        if (cluster.exists("/killed")) {
            cluster.verify(killed);
        } else {
            assertThat(cluster.end(killed).state()).isEqualTo(RunState.KILLED);
        }
        faults.end();
        assertNothingIsLeft(cluster);
        return cluster.attempts(sound.getFirst());
    }

    private static JobScript randomScript(RandomGenerator random) {
        JobScript script = new JobScript();
        addStage(script, random, Sink.FILES, random.nextInt(4));
        for (int stage = 0; stage < script.stages.size(); stage++) {
            if (random.nextInt(3) == 0) {
                script.erratic.add(stage);
            }
        }
        int maxMillis = random.nextInt(50, 2500);
        script.millis = _ -> random.nextInt(maxMillis);
        script.mishap = _ -> random.nextInt(30) > 0
                ? null
                : new JobScript.Mishap(
                        List.of(Blame.CODE, Blame.NODE, Blame.NOBODY).get(random.nextInt(3)), random.nextBoolean());
        script.reducers = random.nextInt(6);
        script.splitBytes = random.nextInt(4) == 0 ? random.nextLong(20 << 20, 100 << 20) : 0;
        script.backups = random.nextInt(4) > 0;
        return script;
    }

    /** Adds a stage after the stages that it reads, some of which others read too, and returns its number. */
    private static int addStage(JobScript script, RandomGenerator random, Sink sink, int depth) {
        Integer[] broadcasts = depth > 0 && random.nextInt(3) == 0
                ? new Integer[] {source(script, random, Sink.BROADCAST, depth - 1)}
                : new Integer[0];
        if (depth == 0 || (sink == Sink.SHUFFLE && random.nextInt(3) == 0)) {
            Splitting splitting = sink == Sink.BROADCAST && random.nextBoolean()
                    ? Splitting.SAMPLED
                    : random.nextBoolean() ? Splitting.ORDERED : Splitting.COMBINED;
            script.map(INPUTS.get(random.nextInt(INPUTS.size())), splitting, sink, broadcasts);
        } else {
            List<Integer> shuffles = IntStream.range(0, random.nextInt(1, 3))
                    .mapToObj(_ -> source(script, random, Sink.SHUFFLE, depth - 1))
                    .distinct()
                    .toList();
            script.reduce(shuffles, sink, broadcasts);
        }
        return script.stages.size() - 1;
    }

    private static int source(JobScript script, RandomGenerator random, Sink sink, int depth) {
        int existing = script.stages.isEmpty() ? -1 : random.nextInt(script.stages.size());
        return existing >= 0 && script.stages.get(existing).sink() == sink && random.nextBoolean()
                ? existing
                : addStage(script, random, sink, depth);
    }

    private static void assertNothingIsLeft(JobCluster cluster) {
        cluster.store
                .call(new FileProtocol.Glob("/*"))
                .forEach(output -> cluster.store.call(new FileProtocol.Remove(output.path(), true, true)));
        long deadline = cluster.timeline.nowMillis() + CLEAN_UP_MILLIS;
        while (cluster.timeline.nowMillis() < deadline && !leftovers(cluster).isEmpty()) {
            cluster.timeline.runFor(2000);
        }
        assertThat(leftovers(cluster)).isEmpty();
    }

    private static List<Object> leftovers(JobCluster cluster) {
        List<Object> leftovers = new ArrayList<>();
        for (SimWorker worker : cluster.workers()) {
            leftovers.addAll(worker.holdings());
            leftovers.addAll(cluster.store.node(worker.id()).chunks());
        }
        for (Table<?> table : List.of(JobJournal.JOBS, JobJournal.SPLITS, JobJournal.COMMITS)) {
            cluster.store.master().journal().scan(table, (key, _) -> leftovers.add(table.prefix() + key));
        }
        return leftovers;
    }
}
