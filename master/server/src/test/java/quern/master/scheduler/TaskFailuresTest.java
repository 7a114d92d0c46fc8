package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.job.AttemptInfo;
import quern.common.job.JobStatus;
import quern.common.job.RunState;
import quern.common.job.TaskFailure.Blame;
import quern.master.scheduler.JobScript.Mishap;

/** Who pays when attempts fail. */
class TaskFailuresTest {
    private final JobCluster cluster = JobCluster.of(4, 1);
    private final JobScript script = JobScript.mapReduce("/in");

    @BeforeEach
    void load() {
        cluster.put("/in", 3, 16);
    }

    private JobStatus fail() {
        JobStatus status = cluster.end(cluster.submit(script, "/out"));
        assertThat(status.state()).isEqualTo(RunState.FAILED);
        assertThat(cluster.exists("/out")).isFalse();
        return status;
    }

    private List<AttemptInfo> failures(JobStatus status) {
        return cluster.attempts(status.id()).stream()
                .filter(attempt -> attempt.state() == RunState.FAILED)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fiveHundredDoomedTasksFailTheirJobSoon(boolean killRunners) {
        script.splitBytes = 2 << 20;
        script.mishap = _ -> new Mishap(killRunners ? Blame.NOBODY : Blame.CODE, killRunners);
        JobStatus status = fail();
        assertThat(status.stages().getFirst().tasks()).isEqualTo(512);
        assertThat(cluster.attempts(status.id())).hasSizeLessThan(30);
        assertThat(status.failure().cause().message()).isEqualTo("Scripted failure");
    }

    @Test
    void aTaskGetsFourAttemptsOnDifferentNodes() {
        script.mishap = run -> run.id().task() == 5 ? new Mishap(Blame.CODE, false) : null;
        assertThat(failures(fail())).map(AttemptInfo::node).containsExactlyInAnyOrder("n0", "n1", "n2", "n3");
    }

    @Test
    void aTaskThatHangsGetsTwoAttempts() {
        script.mishap = run -> run.id().task() == 5 ? new Mishap(Blame.HANG, false) : null;

        assertThat(failures(fail())).hasSize(2);
    }

    @Test
    void badInputIsNotRetried() {
        script.mishap = run -> run.id().task() == 5 ? new Mishap(Blame.INPUT, false) : null;
        assertThat(failures(fail())).hasSize(1);
    }

    @Test
    void aNodeThatKeepsFailingIsAvoided() {
        script.millis = run -> run.node().equals("n1") ? 5 : 500;
        script.mishap = run -> run.node().equals("n1") ? new Mishap(Blame.NODE, false) : null;
        assertThat(failures(cluster.run(script))).hasSize(3);
        assertThat(failures(cluster.run(script))).isEmpty();
    }

    @Test
    void aSharedRunnersDeathIsFreeAndItsTasksRunAlone() {
        script.mishap = run -> run.id().task() == 5 || !run.alone() ? new Mishap(Blame.NOBODY, true) : null;
        JobStatus status = fail();
        assertThat(status.failure().attempt().task()).isEqualTo(5);
        assertThat(failures(status))
                .filteredOn(attempt -> attempt.id().task() == 5)
                .hasSize(1 + 4);
    }

    @Test
    void failuresThatAreNobodysFaultStillEnd() {
        script.mishap = _ -> new Mishap(Blame.NOBODY, false);
        assertThat(fail().failure().cause().message()).contains("Gave up", "Scripted failure");
    }

    @Test
    void skippedRecordsAreCountedOverTheWholeJobAndOnlyOnce() {
        script.skips = run -> run.id().stage() == 0 ? 1 : 0;
        script.skipBadRecords = 15;
        assertThat(fail().failure().cause().message()).contains("more than the 15");

        script.skipBadRecords = 16;
        String job = cluster.submit(script);
        cluster.runUntil(job, status -> status.stages().getFirst().done() >= 8);
        cluster.kill("n0");
        assertThat(cluster.verify(job).skipped()).hasSize(16);
    }
}
