package quern.master.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import quern.common.job.AttemptInfo;
import quern.common.job.JobProtocol;
import quern.common.job.JobSummary;
import quern.common.job.RunState;
import quern.common.settings.Settings;

/** The questions that a live view of jobs asks. */
class FollowingJobsTest {
    private final JobCluster cluster = JobCluster.of(3, 1);
    private final JobScript script = JobScript.mapReduce("/in");
    private final List<AttemptInfo> ended = new ArrayList<>();
    private String cursor = "";

    @BeforeEach
    void load() {
        cluster.put("/in", 3, 9);
    }

    private JobProtocol.AttemptNews follow(String job) {
        JobProtocol.AttemptNews news = cluster.store.call(new JobProtocol.FollowAttempts(job, cursor));
        if (news.fromStart()) {
            ended.clear();
        }
        ended.addAll(news.ended());
        cursor = news.cursor();
        return news;
    }

    @Test
    void aFollowerHearsOfEachAttemptOnceThroughARestart() {
        String job = cluster.submit(script);
        cluster.runUntil(job, status -> status.stages().getFirst().done() > 2);
        assertThat(follow(job).running()).isNotEmpty().allMatch(info -> info.state() == RunState.RUNNING);
        int heard = ended.size();

        cluster.runUntil(job, status -> status.stages().getFirst().done() > heard);
        assertThat(follow(job).fromStart()).isFalse();
        assertThat(ended).hasSizeGreaterThan(heard).doesNotHaveDuplicates();

        cluster.store.restartMaster();
        cluster.verify(job);
        assertThat(follow(job).fromStart()).isTrue();
        assertThat(follow(job).ended()).isEmpty();
        assertThat(ended)
                .map(AttemptInfo::id)
                .containsExactlyInAnyOrderElementsOf(
                        cluster.attempts(job).stream().map(AttemptInfo::id).toList());
    }

    @Test
    void manyAttemptsComeInPages() {
        JobCluster large = new JobCluster(1, Settings.DEFAULTS, 3, 1, 50);
        large.put("/in", 3, 2100);
        String job = large.end(large.submit(JobScript.mapOnly("/in"))).id();

        JobProtocol.AttemptNews first = large.store.call(new JobProtocol.FollowAttempts(job, ""));
        JobProtocol.AttemptNews rest = large.store.call(new JobProtocol.FollowAttempts(job, first.cursor()));

        assertThat(List.of(first.more(), rest.more())).containsExactly(true, false);
        assertThat(Stream.concat(first.ended().stream(), rest.ended().stream())
                        .map(AttemptInfo::id)
                        .distinct())
                .hasSameSizeAs(large.attempts(job));
        assertThatThrownBy(() -> large.store.call(new JobProtocol.FollowAttempts(job, rest.cursor() + "x")))
                .hasMessageContaining("cursor");
    }

    @Test
    void attemptsTellTheirInputAndTheirWait() {
        String job = cluster.run(script).id();
        List<AttemptInfo> succeeded = cluster.attempts(job).stream()
                .filter(info -> info.state() == RunState.SUCCEEDED)
                .toList();

        assertThat(succeeded.stream()
                        .filter(info -> info.kind() == AttemptInfo.Kind.MAP)
                        .mapToLong(info -> info.work().inputBytes())
                        .sum())
                .isEqualTo(9L * JobCluster.CHUNK_BYTES);
        assertThat(succeeded)
                .allSatisfy(info -> assertThat(info.work().waitedMillis()).isBetween(0L, info.millis()));
        assertThat(cluster.store.call(
                        new JobProtocol.GetAttempt(job, succeeded.getLast().id().serial())))
                .isEqualTo(succeeded.getLast());
        assertThatThrownBy(() -> cluster.store.call(new JobProtocol.GetAttempt(job, -1)))
                .hasMessageContaining("no attempt -1");
    }

    @Test
    void pagesListJobsUnderWayFirstAndThenTheLatest() {
        String first = cluster.run(script).id();
        String second = cluster.run(script).id();
        String third = cluster.submit(script);
        cluster.runUntil(
                third,
                status -> status.state() == RunState.RUNNING
                        && status.stages().getFirst().running() == 3);

        assertThat(cluster.store.call(new JobProtocol.CountSlots()).values())
                .hasSize(3)
                .containsOnly(new JobProtocol.Slots(1, 1));
        assertThat(Stream.of(0, 2, 4).map(from -> cluster.store.call(new JobProtocol.PageJobs(from, 2))))
                .allMatch(page -> page.total() == 3)
                .map(page -> page.jobs().stream().map(JobSummary::id).toList())
                .containsExactly(List.of(third, second), List.of(first), List.of());
    }
}
