package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.job.AttemptInfo;
import quern.common.job.AttemptInfo.Kind;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.common.settings.SchedulerSettings;
import quern.common.settings.Settings;
import quern.master.sim.SimProcess;

/** What a dead, frozen, slow or unreachable node costs a job. All times are simulated. */
class NodeFaultsTest {
    private final JobCluster cluster = JobCluster.of(4, 1);
    private final JobScript script = JobScript.mapReduce("/in");

    @BeforeEach
    void load() {
        cluster.put("/in", 3, 16);
        script.millis = _ -> 700;
    }

    private String runUntilDone(int stage, int tasks) {
        String job = cluster.submit(script);
        cluster.runUntil(job, status -> status.stages().get(stage).done() >= tasks);
        return job;
    }

    private List<AttemptInfo> succeeded(String job, Kind kind) {
        return cluster.attempts(job).stream()
                .filter(attempt -> attempt.kind() == kind && attempt.state() == RunState.SUCCEEDED)
                .toList();
    }

    @Test
    void aDeadNodesMapsRunAgainAndItsFinishedReducesDoNot() {
        String job = runUntilDone(1, 4);
        long lost = succeeded(job, Kind.MAP).stream()
                .filter(map -> map.node().equals("n0"))
                .count();
        cluster.kill("n0");
        JobStatus status = cluster.verify(job);
        assertThat(succeeded(job, Kind.MAP)).hasSize(16 + (int) lost);
        assertThat(succeeded(job, Kind.REDUCE))
                .hasSize(12)
                .anyMatch(reduce -> reduce.node().equals("n0"));
        assertThat(status.millis()).isLessThan(7500);
    }

    @Test
    void aRerunWithOtherOutputRestartsTheReduces() {
        script.erratic.add(0);
        String job = runUntilDone(1, 4);
        cluster.kill("n0");
        assertThat(cluster.verify(job).notes()).singleElement().asString().contains("started over");
        assertThat(succeeded(job, Kind.REDUCE)).hasSize(4 + 12);
    }

    @ParameterizedTest
    @CsvSource({"0,true", "2GiB,false"})
    void aLossIsMadeGoodBackThroughTheStages(String spentShuffle, boolean fromScratch) {
        JobCluster chained =
                new JobCluster(1, Settings.DEFAULTS.with(SchedulerSettings.SPENT_SHUFFLE, spentShuffle), 4, 1, 1);
        chained.put("/in", 3, 8);
        String job = chained.submit(JobScript.chain("/in", 3));
        chained.runUntil(job, status -> status.stages().getLast().done() > 0);
        assertThat(chained.worker("n1").holdings().stream().noneMatch(output -> output.stage() == 0))
                .isEqualTo(fromScratch);
        chained.kill("n0");
        chained.verify(job);
        assertThat(chained.attempts(job))
                .filteredOn(attempt -> attempt.kind() == Kind.MAP)
                .hasSize(fromScratch ? 16 : 10);
    }

    @ParameterizedTest
    @CsvSource({"0,6,pause", "0,16,pause", "1,4,pause", "1,8,pause", "0,6,mute", "1,4,mute", "0,6,deafen", "1,4,deafen"
    })
    void aFrozenOrCutOffNodeCostsAtMostFifteenSeconds(int stage, int done, String fault) {
        script.backups = false;
        long healthy = cluster.run(script).millis();
        String job = runUntilDone(stage, done);
        SimProcess process = cluster.worker("n0").process;
        Map.<String, LongConsumer>of("pause", process::pause, "mute", process::mute, "deafen", process::deafen)
                .get(fault)
                .accept(40_000);
        assertThat(cluster.verify(job).millis()).isLessThan(healthy + 15_000);
        cluster.timeline.runFor(80_000);
        cluster.verify(job);
        assertThat(cluster.worker("n0").holdings()).isEmpty();
    }

    @Test
    void backupsOutrunANodeThatIsThirtyTimesSlower() {
        long healthy = cluster.run(script).millis();
        cluster.worker("n2").slowdown = 30;
        JobStatus status = cluster.run(script);
        assertThat(status.millis()).isLessThan(healthy * 3 / 2);
        assertThat(cluster.attempts(status.id()))
                .filteredOn(AttemptInfo::backup)
                .hasSize(1);
        script.backups = false;
        JobStatus without = cluster.run(script);
        assertThat(without.millis()).isGreaterThan(healthy * 5);
        cluster.assertEachTaskRanOnce(without);
    }

    @Test
    void waitingReducesGiveTheirSlotsToLostMaps() {
        script.millis = run -> run.id().stage() == 0 && run.id().serial() == 15 ? 30_000 : 700;
        script.backups = false;
        String job = runUntilDone(0, 15);
        cluster.timeline.runFor(2000);
        cluster.kill(cluster.attempts(job).get(15).node());
        assertThat(cluster.verify(job).millis()).isLessThan(11_000);
        assertThat(cluster.attempts(job))
                .anyMatch(attempt -> attempt.kind() == Kind.REDUCE && attempt.state() == RunState.KILLED);
    }

    @Test
    void oneBadLinkMovesTheReduceAndCondemnsNoMap() {
        cluster.brokenLinks.add(List.of("n0", "n1"));
        script.backups = false;
        String job = cluster.run(script).id();
        assertThat(succeeded(job, Kind.MAP)).hasSize(16);
        assertThat(succeeded(job, Kind.REDUCE))
                .noneMatch(reduce -> reduce.node().equals("n0"));
    }

    @Test
    void theMapsOfANodeThatNoOtherReachesRunElsewhere() {
        cluster.workers().forEach(worker -> cluster.brokenLinks.add(List.of(worker.id(), "n1")));
        assertThat(succeeded(cluster.run(script).id(), Kind.MAP)).hasSize(20);
    }

    @Test
    void aMissingOutputIsMadeAgain() {
        String job = runUntilDone(0, 8);
        cluster.worker("n3")
                .outputs
                .remove(cluster.worker("n3").outputs.keySet().iterator().next());
        assertThat(succeeded(cluster.verify(job).id(), Kind.MAP)).hasSize(17);
    }

    @ParameterizedTest
    @CsvSource({"0,0", "0,8", "0,16", "1,6"})
    void aRestartedMasterRepeatsNoTask(int stage, int done) {
        String job = runUntilDone(stage, done);
        cluster.store.master().crash();
        cluster.timeline.runFor(400);
        cluster.store.master().start();
        cluster.assertEachTaskRanOnce(cluster.verify(job));
    }

    @Test
    void aRestartedMasterDoesNotWaitForEverForANodeThatDiedMeanwhile() {
        String job = runUntilDone(0, 8);
        cluster.store.master().crash();
        cluster.kill("n0");
        cluster.store.master().start();
        assertThat(cluster.status(job).waitingFor()).contains("restarted master");
        assertThat(cluster.verify(job).millis()).isLessThan(20_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aJobWaitsAWhileForItsOnlyReplica(boolean comesBack) {
        String holder = cluster.store
                .holders(cluster.put("/single", 1, 1).getFirst())
                .getFirst()
                .ref()
                .id();
        cluster.kill(holder);
        cluster.timeline.runFor(15_000);
        String job = cluster.submit(JobScript.mapReduce("/single"));
        cluster.timeline.runFor(30_000);
        assertThat(cluster.status(job).waitingFor()).contains("/single");
        if (comesBack) {
            cluster.start(holder);
            cluster.assertEachTaskRanOnce(cluster.verify(job));
        } else {
            assertThat(cluster.end(job).failure().cause().message()).contains("/single", "replica");
        }
    }
}
