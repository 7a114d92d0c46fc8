package quern.common.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Call;
import quern.common.rpc.Futures;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;

/** The client among masters whose elections the test decides. */
class FindingTheLeaderTest {
    /** Shorter than a call's timeout, so that a call which only moves on by timing out fails its test. */
    private static final ConditionFactory SOON =
            await().atMost(Duration.ofSeconds(25)).pollInterval(Duration.ofMillis(10));

    record Change() implements Request.Once<Address> {}

    record Poll() implements Request<Address> {}

    private final Secret secret = Secret.generate();
    private final Network servers = new Network(secret);
    private final Network network = new Network(secret);
    private final List<FakeMaster> group = new CopyOnWriteArrayList<>();
    private final FakeMaster a = new FakeMaster();
    private final FakeMaster b = new FakeMaster();
    private final FakeMaster c = new FakeMaster();
    private long lastTerm;

    @TempDir
    Path directory;

    private final class FakeMaster {
        final Listener listener = servers.bind(Address.loopback(0));
        final Address address = listener.address();
        final List<Call<Address>> held = new CopyOnWriteArrayList<>();
        final AtomicInteger questions = new AtomicInteger();
        volatile long term;
        volatile boolean leads;
        volatile boolean frozen;

        FakeMaster() {
            group.add(this);
            listener.serve(new Routes()
                    .on(Masters.GetMasters.class, (_, call) -> describe(call))
                    .on(Change.class, (_, call) -> change(call))
                    .on(Poll.class, (_, call) -> held.add(call)));
        }

        void describe(Call<Masters> call) {
            questions.incrementAndGet();
            if (!frozen) {
                var self = new ClusterStatus.Master(address, leads, 1, "", null);
                call.reply(new Masters(self, null, term, addresses(group.toArray(FakeMaster[]::new)), true));
            }
        }

        void change(Call<Address> call) {
            if (frozen) {
                held.add(call);
            } else if (leads) {
                call.reply(address);
            } else {
                call.fail(new QuernException(ErrorCode.NOT_LEADER, "This master does not lead."));
            }
        }

        void win() {
            term = ++lastTerm;
            leads = true;
        }
    }

    @AfterEach
    void close() {
        network.close();
        servers.close();
    }

    @Test
    void aClientToldOfOneFollowerFindsTheLeaderAndOutlivesBoth() {
        b.win();
        MasterClient client = new MasterClient(network, a.address);
        assertThat(client.call(new Change())).isEqualTo(b.address);

        a.listener.close();
        b.listener.close();
        c.win();

        assertThat(client.call(new Change())).isEqualTo(c.address);
    }

    @Test
    void callsLeaveAFrozenLeaderOnlyForANewOneAndKeepTheirIds() {
        a.win();
        MasterClient client = new MasterClient(network, addresses(a, b, c));
        client.call(new Change());
        a.frozen = true;
        CompletableFuture<Address> poll = client.send(new Poll());
        CompletableFuture<Address> once = client.sendOnce(new Poll());
        int asked = b.questions.get();
        SOON.until(() -> b.questions.get() > asked + 3 && a.held.size() == 2);
        assertThat(once).isNotDone();

        b.win();

        SOON.until(() -> b.held.size() == 1 && once.isDone());
        assertThat(QuernException.from(once.exceptionNow()).code()).isEqualTo(ErrorCode.UNAVAILABLE);
        assertThat(b.held.getFirst().id()).isEqualTo(a.held.getFirst().id());
        b.held.getFirst().reply(b.address);
        assertThat(Futures.await(poll)).isEqualTo(b.address);
    }

    @Test
    void aNewClientWaitsForAnElection() {
        CompletableFuture<Address> change = new MasterClient(network, addresses(a, b, c)).send(new Change());
        SOON.until(() -> a.questions.get() > 3);

        c.win();

        assertThat(Futures.await(change)).isEqualTo(c.address);
    }

    @Test
    void aNewClientIsToldThatThereIsNoMajority() {
        b.listener.close();
        c.listener.close();
        assertThatThrownBy(() -> new MasterClient(network, addresses(a, b, c)).call(new Change()))
                .hasMessageContainingAll("No majority of the 3 masters", Address.join(addresses(b, c)))
                .hasMessageNotContaining("may still take effect");

        a.listener.close();
        assertThatThrownBy(() -> new MasterClient(network, addresses(a, b, c)).call(new Change()))
                .hasMessageContainingAll("No master answers", "Cannot reach " + b.address);
    }

    @Test
    void frozenMastersCountAsAbsentLongBeforeACallWouldTimeOut() {
        b.frozen = true;
        c.frozen = true;

        CompletableFuture<Address> change = new MasterClient(network, addresses(a, b, c)).send(new Change());

        SOON.until(change::isDone);
        assertThat(change.exceptionNow()).hasMessageContaining("No majority of the 3 masters");
    }

    @Test
    void aChangeThatALeaderTookBeforeLosingItsMajorityIsInDoubt() {
        a.win();
        MasterClient client = new MasterClient(network, addresses(a, b, c));
        Futures.await(client.sendOnce(new Change()));
        a.frozen = true;
        CompletableFuture<Address> change = client.send(new Change());
        SOON.until(() -> a.held.size() == 1);

        a.listener.close();
        b.listener.close();

        assertThatThrownBy(() -> Futures.await(change)).hasMessageContainingAll("No majority", "may still take effect");
    }

    @Test
    void theWrongSecretIsNotTakenForAnOutage() {
        try (Network stranger = new Network(Secret.generate())) {
            assertThatThrownBy(() -> new MasterClient(stranger, addresses(a, b, c)).call(new Change()))
                    .isInstanceOfSatisfying(
                            QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.REFUSED));
        }
    }

    @Test
    void aHomeFollowsAReplacementEvenWhileItsClientIsIdle() throws IOException {
        a.win();
        Home home = new Home(directory);
        home.makeCurrent(addresses(a), secret);
        MasterClient client = home.connect();
        try (Network _ = client.network()) {
            client.call(new Change());
            assertThat(home.masters()).isEqualTo(addresses(a, b, c));

            group.remove(c);
            FakeMaster d = new FakeMaster();

            SOON.until(() -> home.masters().equals(addresses(a, b, d)));
        }
    }

    @Test
    void aClientLeavesAloneAHomeThatHasTurnedToAnotherCluster() throws IOException {
        a.win();
        Home home = new Home(directory);
        home.makeCurrent(addresses(a), secret);
        MasterClient client = home.connect();
        try (Network _ = client.network()) {
            home.makeCurrent(addresses(c), Secret.generate());

            client.call(new Change());

            assertThat(client.masters()).hasSize(3);
            assertThat(home.masters()).isEqualTo(addresses(c));
        }
    }

    private static List<Address> addresses(FakeMaster... masters) {
        return Stream.of(masters).map(master -> master.address).toList();
    }
}
