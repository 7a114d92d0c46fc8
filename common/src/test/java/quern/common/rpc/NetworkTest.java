package quern.common.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

@ParameterizedClass(name = "TLS {0}")
@ValueSource(booleans = {false, true})
class NetworkTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    record Echo(String text) implements Request<List<Address>> {}

    record Hold() implements Request<Done> {}

    record Unknown() implements Request<Done> {}

    private final Secret secret = Secret.generate();
    private final Network server = new Network(secret);
    private final Network client = new Network(secret);
    private final List<Call<Done>> held = new CopyOnWriteArrayList<>();
    private final AtomicInteger disconnects = new AtomicInteger();
    private final Routes routes = new Routes()
            .on(
                    Echo.class,
                    (echo, call) -> call.reply(
                            List.of(Address.parse(echo.text())), call.payload().retain()))
            .on(Hold.class, (_, call) -> held.add(call))
            .onDisconnect(_ -> disconnects.incrementAndGet());
    private final boolean tls;
    private final Listener listener;
    private final Address address;

    NetworkTest(boolean tls) {
        this.tls = tls;
        listener = server.bind(Address.loopback(0), tls).serve(routes);
        address = listener.address();
    }

    @AfterEach
    void close() {
        client.close();
        server.close();
    }

    @Test
    void carriesTypedMessagesPayloadsAndFailures() {
        Random random = new Random(6);
        for (int size : new int[] {0, 1, 70_000, Payloads.MAX_BYTES}) {
            byte[] payload = new byte[size];
            random.nextBytes(payload);
            try (var reply = Futures.await(client.connection(address)
                    .exchange(new Echo("h\u00f4te:1"), Unpooled.wrappedBuffer(payload), PATIENCE))) {
                assertThat(reply.value()).containsExactly(new Address("h\u00f4te", 1));
                assertThat(ByteBufUtil.getBytes(reply.payload())).isEqualTo(payload);
            }
        }
        assertFails(
                client.connection(address).call(new Echo("nonsense"), PATIENCE),
                ErrorCode.USAGE,
                "'nonsense' is not an address");
        assertFails(client.connection(address).call(new Unknown(), PATIENCE), ErrorCode.REFUSED, "Unknown");
    }

    @Test
    void servesNobodyWithoutTheSecret() {
        try (Network stranger = new Network(Secret.generate())) {
            assertFails(stranger.connection(address).call(new Hold(), PATIENCE), ErrorCode.REFUSED, "secret");
        }
        assertThat(held).isEmpty();
    }

    @Test
    void aBusyServerStopsReadingAndThenGoesOn() {
        List<CompletableFuture<Reply<Done>>> calls = Stream.generate(() -> client.connection(address)
                        .exchange(new Hold(), Unpooled.wrappedBuffer(new byte[1 << 20]), PATIENCE))
                .limit(60)
                .toList();
        await().atMost(PATIENCE).during(Duration.ofMillis(300)).until(() -> held.size() >= 32 && held.size() < 40);
        await().atMost(PATIENCE).until(() -> {
            held.forEach(call -> call.reply(Done.DONE));
            return calls.stream().allMatch(CompletableFuture::isDone);
        });
        assertThat(calls).noneMatch(CompletableFuture::isCompletedExceptionally);
    }

    @Test
    void aSilentPeerFailsTheCallAndLosesItsConnection() {
        Futures.await(client.connection(address).call(new Echo("a:1"), PATIENCE));
        assertFails(
                client.connection(address).call(new Hold(), Duration.ofMillis(50)),
                ErrorCode.UNAVAILABLE,
                "did not answer");
        await().atMost(PATIENCE).until(() -> disconnects.get() == 1);
        assertThat(Futures.await(client.connection(address).call(new Echo("a:1"), PATIENCE)))
                .hasSize(1);
    }

    @Test
    void aCallToARestartedMasterKeepsItsId() {
        CompletableFuture<Done> call =
                MasterClient.patient(client, List.of(address)).send(new Hold());
        await().atMost(PATIENCE).until(() -> held.size() == 1);
        listener.close();
        assertFails(new MasterClient(client, address).send(new Hold()), ErrorCode.UNAVAILABLE, address.toString());
        server.bind(address, tls).serve(routes);
        await().atMost(PATIENCE).until(() -> held.size() == 2);
        held.getLast().reply(Done.DONE);
        assertThat(Futures.await(call)).isEqualTo(Done.DONE);
        assertThat(held.getLast().id()).isEqualTo(held.getFirst().id());
    }

    @Test
    void namesAPortInUse() {
        assertThatThrownBy(() -> client.bind(address)).hasMessageContainingAll(address.toString(), "in use");
    }

    @Test
    void aSilentPeerLosesItsConnectionEvenIfTheCallerGaveUp() {
        Connection connection = client.connection(address);
        Futures.await(connection.call(new Echo("host:1"), PATIENCE));
        connection
                .exchange(new Hold(), Unpooled.EMPTY_BUFFER, Duration.ofMillis(200))
                .cancel(false);
        await().atMost(PATIENCE).until(() -> disconnects.get() == 1);
    }

    private static void assertFails(Future<?> call, ErrorCode code, String message) {
        assertThatThrownBy(() -> Futures.await(call))
                .isInstanceOfSatisfying(
                        QuernException.class, e -> assertThat(e.code()).isEqualTo(code))
                .hasMessageContaining(message);
    }
}
