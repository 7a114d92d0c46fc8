package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.cluster.NodeRef;
import quern.common.job.AttemptInfo;
import quern.common.job.JobStatus;
import quern.common.job.Locality;
import quern.common.job.StageSpec.Sink;
import quern.common.job.StageSpec.Splitting;
import quern.common.rpc.Address;
import quern.common.settings.Settings;

/** Where and when the tasks of healthy jobs run. All times are simulated. */
class PlacementTest {
    @ParameterizedTest
    @CsvSource({"1,3,50,0", "2,3,50,5000", "12,3,30,4000", "20,1,100,1500", "60,3,700,0", "60,3,5000,1500"})
    void mapsRunOnTheirDataAndEachTaskRunsOnce(int chunks, int replicas, int mapMillis, int startupMillis) {
        for (int seed = 0; seed < 10; seed++) {
            JobCluster cluster = new JobCluster(seed, Settings.DEFAULTS, 6, 2, 1);
            Random random = cluster.timeline.random();
            cluster.workers().stream()
                    .skip(seed % 2)
                    .forEach(worker -> worker.startupMillis = (long) (startupMillis * random.nextDouble(0.5, 1)));
            cluster.put("/in", replicas, chunks);
            JobScript script = JobScript.mapReduce("/in");
            script.millis = _ -> (long) (mapMillis * random.nextDouble(0.5, 1.5));
            JobStatus status = cluster.run(script);
            assertThat(status.locality().get(Locality.NODE)).as("seed %d", seed).isGreaterThanOrEqualTo((int)
                    Math.ceil(0.95 * status.stages().getFirst().tasks()));
            cluster.assertEachTaskRanOnce(status);
        }
    }

    @Test
    void aMapWhoseHolderStaysBusyGoesToItsRackAndThenAnywhere() {
        for (int maps : List.of(3, 6)) {
            JobCluster cluster = JobCluster.of(6, 2);
            cluster.put("/in", 1, 1);
            JobScript script = JobScript.mapOnly("/in");
            script.splitBytes = Math.ceilDiv(JobCluster.CHUNK_BYTES, maps);
            script.millis = _ -> 60_000;
            Map<Locality, Integer> locality = cluster.run(script).locality();
            assertThat(locality).containsEntry(Locality.NODE, 1).containsEntry(Locality.RACK, 2);
            assertThat(locality.getOrDefault(Locality.REMOTE, 0)).isEqualTo(maps - 3);
        }
    }

    @Test
    void otherNodesHelpAHolderWithALongBacklog() {
        JobCluster cluster = JobCluster.of(4, 1);
        cluster.put("/in", 1, 1);
        JobScript script = JobScript.mapOnly("/in");
        script.splitBytes = JobCluster.CHUNK_BYTES / 64;
        script.millis = _ -> 1000;
        assertThat(cluster.run(script).millis()).isLessThan(24_000);
    }

    @Test
    void aJobWaitsForNoTick() {
        JobCluster cluster = JobCluster.of(3, 1);
        cluster.put("/in", 3, 1);
        JobScript script = new JobScript()
                .map("/in", Splitting.SAMPLED, Sink.BROADCAST)
                .map("/in", Splitting.ORDERED, Sink.SHUFFLE, 0)
                .reduce(List.of(1), Sink.FILES);
        script.millis = _ -> 1;
        for (int i = 0; i < 10; i++) {
            assertThat(cluster.run(script).millis()).isLessThan(60);
        }
    }

    @Test
    void reducesStartWhileTheLastMapRunsButNotBeforeItHasASlot() {
        JobCluster cluster = JobCluster.of(3, 1);
        cluster.put("/in", 3, 7);
        List<AttemptInfo> attempts =
                cluster.attempts(cluster.run(JobScript.mapReduce("/in")).id());
        assertThat(attempts).map(AttemptInfo::kind).isSorted();
        assertThat(attempts.get(7).startMillis())
                .isLessThan(attempts.get(6).startMillis() + attempts.get(6).millis());
    }

    @Test
    void aNodeThatJoinsGetsWorkAtOnce() {
        JobCluster cluster = JobCluster.of(2, 1);
        cluster.put("/in", 2, 40);
        JobScript script = JobScript.mapOnly("/in");
        script.millis = _ -> 2000;
        String job = cluster.submit(script);
        cluster.timeline.runFor(3000);
        cluster.store.addNode(new NodeRef("late", Address.loopback(9), "rack0"));
        cluster.start("late");
        cluster.timeline.runFor(200);
        assertThat(cluster.attempts(job)).map(AttemptInfo::node).contains("late");
    }

    @Test
    void aSmallJobDoesNotQueueBehindALargeOne() {
        JobCluster cluster = JobCluster.of(3, 1);
        cluster.put("/large", 3, 200);
        cluster.put("/small", 3, 1);
        String large = cluster.submit(JobScript.mapReduce("/large"));
        cluster.timeline.runFor(1000);
        JobStatus small = cluster.run(JobScript.mapReduce("/small"));
        assertThat(small.millis()).isLessThan(2000);
        cluster.assertEachTaskRanOnce(small);
        cluster.assertEachTaskRanOnce(cluster.verify(large));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aJobWithNoSlotTakesOneUnlessTheTasksThereMustNotRunTwice(boolean backups) {
        JobCluster cluster = JobCluster.of(3, 1);
        cluster.put("/in", 3, 3);
        JobScript endless = JobScript.mapOnly("/in");
        endless.millis = _ -> 100_000;
        endless.backups = backups;
        String large = cluster.submit(endless);
        String small = cluster.submit(JobScript.mapReduce("/in"));
        assertThat(cluster.status(small).waitingFor()).contains("other jobs");
        assertThat(cluster.verify(small).millis() < 15_000).isEqualTo(backups);
        assertThat(cluster.attempts(cluster.verify(large).id())).hasSize(backups ? 4 : 3);
    }

    @Test
    void aHeavyPartitionIsNamedAndGetsNoBackup() {
        JobCluster cluster = JobCluster.of(3, 1);
        cluster.put("/in", 3, 40);
        JobScript script = JobScript.mapReduce("/in");
        script.skewed = true;
        script.reducers = 3;
        JobStatus status = cluster.run(script);
        assertThat(status.notes()).singleElement().asString().contains("Partition 0", "2.5 GiB");
        cluster.assertEachTaskRanOnce(status);
    }
}
