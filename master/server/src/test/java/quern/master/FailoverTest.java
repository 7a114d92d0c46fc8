package quern.master;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.master.TestGroup.eventually;
import static quern.master.sim.Refusals.assertRefused;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.cluster.OperatorProtocol.TakeBackup;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobOptions;
import quern.common.job.JobProtocol.SubmitJob;
import quern.common.job.JobProtocol.WatchJob;
import quern.common.job.JobSpec;
import quern.common.job.JobStatus;
import quern.common.job.Program;
import quern.common.job.StageSpec;
import quern.common.job.StageSpec.Sink;
import quern.common.job.StageSpec.Splitting;
import quern.common.job.WorkProtocol.DescribeJob;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.common.store.FileProtocol.Move;
import quern.common.store.FileProtocol.Remove;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.NodeProtocol.Heartbeat;
import quern.common.store.NodeProtocol.HistoryMark;
import quern.common.store.NodeProtocol.Join;
import quern.common.store.NodeProtocol.Joined;
import quern.common.store.NodeProtocol.ReportReplicas;
import quern.master.TestGroup.Seat;

/** Three masters whose leader stops or is cut off. */
@Execution(ExecutionMode.CONCURRENT) // They mostly wait for timeouts.
class FailoverTest {
    @TempDir
    Path temporary;

    private TestGroup group;

    @BeforeEach
    void seat() {
        group = new TestGroup(temporary, 3, Settings.DEFAULTS.with(StoreSettings.BACKUP_INTERVAL, "1h"));
    }

    @AfterEach
    void close() {
        group.close();
    }

    @Test
    void everyAcknowledgedMoveIsThereOnceAfterTheLeaderStops() throws IOException {
        Seat first = group.form(group.firstThree());
        group.others(first).getFirst().awaitRefusal("follows " + first.address());
        MasterClient client = group.client();
        AtomicBoolean enough = new AtomicBoolean();
        AtomicInteger moves = new AtomicInteger();
        List<CompletableFuture<String>> movers = new ArrayList<>();
        for (String name : List.of("a", "b", "c", "d")) {
            client.call(new MakeDirectory("/" + name + 0));
            // A move that applied twice, or one that was lost, would make the next one fail.
            movers.add(CompletableFuture.supplyAsync(
                    () -> {
                        int step = 0;
                        for (; !enough.get(); step++) {
                            client.call(new Move("/" + name + step, "/" + name + (step + 1), false));
                            moves.incrementAndGet();
                        }
                        return "/" + name + step;
                    },
                    Thread::startVirtualThread));
        }
        eventually().until(() -> moves.get() > 100);
        first.stop();
        Seat second = group.leaderAmong(group.others(first));
        int before = moves.get();
        eventually().until(() -> moves.get() > before + 100);
        enough.set(true);
        List<String> last = movers.stream().map(Futures::await).toList();

        assertThat(group.paths()).isEqualTo(last);
        eventually().untilAsserted(() -> {
            ClusterStatus status = group.call(new GetStatus());
            assertThat(status.masters()).hasSize(3);
            assertThat(status.masters())
                    .filteredOn(ClusterStatus.Master::leader)
                    .extracting(ClusterStatus.Master::address)
                    .containsExactly(second.address());
            assertThat(status.warnings()).singleElement().asString().contains(first.address() + " is down");
        });

        group.firstThree().forEach(Seat::stop);
        group.form(group.firstThree());
        assertThat(group.paths()).isEqualTo(last);
    }

    @Test
    void aLeaderThatStopsInGoodOrderHasASuccessorByThen() throws IOException {
        // No election would begin by itself in the time that stopping takes.
        Settings unhurried = Settings.DEFAULTS.with(StoreSettings.ELECTION_TIMEOUT, "4s");
        try (TestGroup calm = new TestGroup(temporary.resolve("calm"), 3, unhurried)) {
            Seat first = calm.form(calm.firstThree());
            calm.call(new MakeDirectory("/kept"));
            long term = first.describe().term();

            first.stopInGoodOrder();

            assertThat(calm.others(first))
                    .map(Seat::describe)
                    .anyMatch(
                            said -> said.term() > term && said.self().address().equals(said.leader()));
            assertThat(calm.paths()).containsExactly("/kept");
        }
    }

    @Test
    void aLeaderThatIsCutOffAnswersNothingAndItsChangesNeverAppear() throws IOException {
        Seat old = group.form(group.firstThree());
        group.call(new MakeDirectory("/kept"));
        NodeRef node = new NodeRef("n0", Address.loopback(1), "rack");
        // A session ends with its term, which a busy machine may cut short.
        Joined joined = eventually()
                .ignoreException(QuernException.class)
                .until(
                        () -> {
                            Joined session = old.call(join(node, null));
                            old.call(new ReportReplicas(session.session(), List.of(), true));
                            return session;
                        },
                        Objects::nonNull);

        old.cutOff();
        List<CompletableFuture<?>> unanswerable = List.of(
                old.send(new Stat("/kept")),
                old.send(new Heartbeat(joined.session(), 1, List.of(), List.of(), List.of(), List.of(), List.of())),
                old.send(new TakeBackup()),
                old.send(new Remove("/kept", true, true)));
        unanswerable.forEach(call -> assertRefused(ErrorCode.NOT_LEADER, () -> Futures.await(call)));
        old.awaitRefusal("A majority of the masters");

        Seat next = group.leaderAmong(group.others(old));
        group.call(new MakeDirectory("/later"));
        // What the node saw of the old leader is part of the new one's history.
        group.call(join(node, joined.mark()));
        assertThat(group.call(new GetStatus()).warnings())
                .noneMatch(warning -> warning.contains("metadata"))
                // It answers questions, but counts for nothing while it gets no entries.
                .anyMatch(warning -> warning.contains(old.address() + " is down"));

        // Only the old leader, once it has caught up, can give the next one a majority.
        old.heal();
        group.others(next).stream().filter(seat -> seat != old).forEach(Seat::stop);
        MasterClient client = group.client();
        client.call(new MakeDirectory("/last"));
        assertThat(group.paths()).containsExactly("/kept", "/last", "/later");

        HistoryMark unknown =
                new HistoryMark(joined.mark().clusterId(), joined.mark().epoch(), Long.MAX_VALUE);
        client.call(join(node, unknown));
        assertThat(client.call(new GetStatus()).warnings()).anyMatch(warning -> warning.contains("newer metadata"));
    }

    @Test
    void aCutOffLeaderServesNoReadAndItsJobAndWatchersMoveOn() throws IOException {
        Seat old = group.form(group.firstThree());
        group.call(new MakeDirectory("/in"));
        // Its specification is larger than a log entry or a frame's payload can be.
        List<String> arguments = List.of("x".repeat(5 << 20));
        Program program = new Program("Job", arguments, "/out", Map.of(), "UTF-8", null, null, List.of(), List.of());
        StageSpec map = new StageSpec("map", List.of("/in"), Splitting.ORDERED, List.of(), List.of(), Sink.FILES, 0);
        String job = group.call(
                new SubmitJob(new JobSpec("job", program, List.of(map), "", "/out", JobOptions.DEFAULTS), null));
        CompletableFuture<JobStatus> watcher = old.send(new WatchJob(job, 10_000));
        // Ratis's own linearizable read would go by this one's heartbeat for the next.
        group.call(new Stat("/in"));

        old.cutOff();
        assertRefused(ErrorCode.NOT_LEADER, () -> old.call(new Stat("/in")));
        assertRefused(ErrorCode.NOT_LEADER, () -> Futures.await(watcher));
        assertThat(group.call(new DescribeJob(job)).spec().program().equals(program))
                .isTrue();
    }

    private static Join join(NodeRef node, HistoryMark seen) {
        return new Join(node, seen, "test", 0, List.of(), Map.of());
    }
}
