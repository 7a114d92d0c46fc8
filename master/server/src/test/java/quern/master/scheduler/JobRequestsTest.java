package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.job.AttemptId;
import quern.common.job.AttemptInfo;
import quern.common.job.JobProtocol;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.common.job.StageSpec.Sink;
import quern.common.job.StageSpec.Splitting;
import quern.common.job.WorkProtocol;
import quern.common.rpc.Request;
import quern.common.settings.SchedulerSettings;
import quern.common.settings.Settings;

/** Submitting, finding, killing and forgetting jobs. */
class JobRequestsTest {
    private final JobCluster cluster = new JobCluster(
            1,
            Settings.DEFAULTS.with(SchedulerSettings.HISTORY_JOBS, "30").with(SchedulerSettings.HISTORY_AGE, "5m"),
            3,
            1,
            1);
    private final JobScript script = JobScript.mapReduce("/in");

    @BeforeEach
    void load() {
        cluster.put("/in", 3, 4);
    }

    private List<String> listed() {
        return cluster.store.call(new JobProtocol.ListJobs()).stream()
                .map(JobStatus::id)
                .toList();
    }

    @Test
    void emptyInputGivesEmptyParts() {
        cluster.put("/empty", 3, 0);
        assertThat(cluster.run(JobScript.mapOnly("/empty")).stages())
                .map(JobStatus.Stage::tasks)
                .containsExactly(1);
        assertThat(cluster.run(JobScript.mapReduce("/empty")).stages())
                .map(JobStatus.Stage::tasks)
                .containsExactly(1, 1);
    }

    @Test
    void ofTwoJobsWithOneOutputExactlyOnePublishes() {
        List<String> jobs = List.of(cluster.submit(script, "/out"), cluster.submit(script, "/out"));
        assertThat(jobs.stream().map(cluster::end))
                .satisfiesExactlyInAnyOrder(
                        winner -> cluster.verify(winner.id()),
                        loser -> assertThat(loser.failure())
                                .isNotNull()
                                .extracting(failure -> failure.cause().message())
                                .asString()
                                .contains("/out"));
    }

    @Test
    void killingStopsAllOfAJobsWork() {
        String job = cluster.submit(script, "/out");
        cluster.runUntil(job, status -> status.stages().getFirst().done() > 0);
        cluster.store.call(new JobProtocol.KillJob(job.substring(0, 2)));
        cluster.timeline.runFor(20);
        assertThat(cluster.status(job).state()).isEqualTo(RunState.KILLED);
        assertThat(cluster.workers()).flatMap(SimWorker::holdings).isEmpty();
        assertThat(cluster.exists("/out")).isFalse();
    }

    @Test
    void aJobWaitsForItsFirstNodeAndIsPlannedForIt() {
        cluster.workers().forEach(worker -> cluster.kill(worker.id()));
        String job = cluster.submit(script);
        cluster.store.restartMaster();
        assertThat(cluster.status(job).state()).isEqualTo(RunState.WAITING);
        cluster.timeline.runFor(1000);
        assertThat(cluster.status(job).waitingFor()).contains("live node");
        cluster.workers().forEach(worker -> cluster.start(worker.id()));
        cluster.verify(job);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 4, 8, 500})
    void aJobTooLargeToPlanInOneStepSurvivesARestart(int millis) {
        JobCluster large = new JobCluster(1, Settings.DEFAULTS, 3, 1, 32);
        large.put("/in", 3, 4);
        script.splitBytes = 60_000;
        script.reducers = 2;
        script.millis = _ -> 20;
        String job = large.submit(script);
        large.timeline.runFor(millis);
        large.store.restartMaster();
        assertThat(large.verify(job).stages().getFirst().tasks()).isEqualTo(4474);
    }

    @Test
    void historyIsBoundedAndSurvivesARestart() {
        List<String> jobs =
                Stream.generate(() -> cluster.run(script).id()).limit(32).toList();
        JobStatus last = cluster.status(jobs.getLast());
        List<AttemptInfo> attempts = cluster.attempts(last.id());
        cluster.timeline.runFor(200);
        cluster.store.restartMaster();
        assertThat(listed()).isEqualTo(jobs.subList(2, 32));
        assertThat(cluster.status(last.id())).isEqualTo(last);
        assertThat(cluster.attempts(last.id())).isEqualTo(attempts);
        assertThatThrownBy(() -> cluster.status(jobs.getFirst())).hasMessageContaining("no job");

        Set<String> initials = new HashSet<>();
        String shared = listed().stream()
                .map(id -> id.substring(0, 1))
                .filter(initial -> !initials.add(initial))
                .findFirst()
                .orElseThrow();
        assertThatThrownBy(() -> cluster.status(shared)).hasMessageContaining("Several jobs");

        cluster.timeline.runFor(301_000);
        assertThat(listed()).isEmpty();
        List<String> stored = new ArrayList<>();
        cluster.store.master().journal().scan(JobJournal.ATTEMPTS, (key, _) -> stored.add(key));
        assertThat(stored).isEmpty();
    }

    @Test
    void aJobBeyondTheLimitsOrMalformedIsRefused() {
        script.splitBytes = 1;
        assertThatThrownBy(() -> cluster.submit(script))
                .hasMessageContaining("268435456 maps")
                .hasMessageContaining("--split-size");
        script.reducers = 100_001;
        assertThatThrownBy(() -> cluster.submit(script)).hasMessageContaining("100000 reducers");
        JobScript longChain = JobScript.chain("/in", 11);
        longChain.reducers = 100_000;
        assertThatThrownBy(() -> cluster.submit(longChain)).hasMessageContaining("1100000 reduces");
        assertThatThrownBy(() -> cluster.submit(new JobScript().reduce(List.of(0), Sink.FILES)))
                .hasMessageContaining("no earlier stage");
        assertThatThrownBy(() -> cluster.submit(new JobScript().map("/in", Splitting.ORDERED, Sink.SHUFFLE)))
                .hasMessageContaining("the last");
        assertThat(listed()).isEmpty();
    }

    @Test
    void requestsForWhatAJobLacksDoItNoHarm() {
        String job = cluster.submit(script);
        cluster.runUntil(job, status -> status.stages().getFirst().done() > 0);
        AttemptId reducer = new AttemptId(job, 1, 0, 0);
        String cursor =
                cluster.store.call(new WorkProtocol.AwaitOutputs(reducer, "")).cursor();

        for (Request<?> request : List.<Request<?>>of(
                new WorkProtocol.OpenInput(job, 1),
                new WorkProtocol.ReadBroadcast(job, -1),
                new WorkProtocol.AwaitOutputs(new AttemptId(job, 2, 0, 0), ""))) {
            assertThatThrownBy(() -> cluster.store.call(request)).hasMessageContaining(job + " has no");
        }
        assertThat(cluster.store
                        .call(new WorkProtocol.AwaitOutputs(reducer, cursor.replace(",", ",-")))
                        .locations())
                .isNotEmpty();

        cluster.assertEachTaskRanOnce(cluster.verify(job));
    }

    @Test
    void aLargeFileThatCannotBeSplitIsNamed() {
        cluster.put("/logs.gz", 3, 4);
        JobStatus status = cluster.run(JobScript.mapReduce("/logs.gz"));
        assertThat(status.stages().getFirst().tasks()).isEqualTo(1);
        assertThat(status.notes()).singleElement().asString().contains("/logs.gz", "256 MiB");
    }
}
