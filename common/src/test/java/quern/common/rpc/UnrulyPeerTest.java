package quern.common.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import quern.common.error.ErrorCode;
import quern.common.json.Json;
import quern.common.rpc.Network.Limits;

class UnrulyPeerTest extends ServerFixture {
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Duration SOON = Duration.ofMillis(100);

    @Test
    void aHandshakeHasADeadline() throws IOException {
        Address server = serve(false, new Limits(SOON, NEVER, 10));
        try (RawPeer silent = new RawPeer(server);
                RawPeer stalledInTls = new RawPeer(server).send(new byte[] {22, 3, 1})) {
            assertThat(silent.readUntilDropped()).isEmpty();
            assertThat(stalledInTls.readUntilDropped()).isEmpty();
        }
    }

    @Test
    void strangersAreFewAndKeepNoMemberOut() throws IOException {
        Address server = serve(false, new Limits(NEVER, NEVER, 3));
        List<RawPeer> strangers = new ArrayList<>();
        try (RawPeer member = new RawPeer(server).authenticate(secret)) {
            assertThat(member.call("Say", "{\"text\":\"early\"}")).isEqualTo("=\"early\"");
            for (int i = 0; i < 10; i++) {
                strangers.add(new RawPeer(server));
                strangers.getLast().send(RawPeer.greeting(1)).read(22 + 32);
            }
            for (RawPeer oldest : strangers.subList(0, 7)) {
                assertThat(oldest.readUntilDropped()).isEmpty();
            }
            assertThat(say(server, "new")).isEqualTo("new");
            assertThat(member.call("Say", "{\"text\":\"late\"}")).isEqualTo("=\"late\"");
        } finally {
            for (RawPeer stranger : strangers) {
                stranger.close();
            }
        }
    }

    @Test
    void aSilentMemberIsDroppedUnlessItWaitsForAnAnswer() throws IOException {
        Address server = serve(false, new Limits(NEVER, SOON.multipliedBy(3), 10));
        CompletableFuture<Done> waiting =
                network(Limits.DEFAULT).connection(server).call(new Hold(), NEVER);
        await().atMost(PATIENCE).until(() -> held.size() == 1);
        try (RawPeer idle = new RawPeer(server).authenticate(secret);
                RawPeer midFrame = new RawPeer(server).authenticate(secret).send(RawPeer.prefix(100, 100, 1, 3))) {
            assertThat(idle.readUntilDropped()).isEmpty();
            assertThat(midFrame.readUntilDropped()).isEmpty();
        }
        held.getFirst().reply(Done.DONE);
        assertThat(Futures.await(waiting)).isEqualTo(Done.DONE);
    }

    @Test
    void aClientGivesUpAnIdleConnectionWithoutItsHolderNoticing() {
        Connection connection = network(new Limits(NEVER, SOON, 10)).connection(serve(false));
        assertThat(Futures.await(connection.call(new Say("before", 1), PATIENCE)))
                .isEqualTo("before");
        await().atMost(PATIENCE).until(() -> disconnects.get() == 1);
        assertThat(Futures.await(connection.call(new Say("after", 1), PATIENCE)))
                .isEqualTo("after");
    }

    @Test
    void anOversizedFrameEndsItsConnection() throws IOException {
        Address server = serve(false);
        for (int[] sizes : new int[][] {{(64 << 20) + 1, 0}, {0, (4 << 20) + 1}, {-1, 0}, {0, Integer.MIN_VALUE}}) {
            try (RawPeer peer = new RawPeer(server).authenticate(secret)) {
                assertThat(peer.send(RawPeer.prefix(sizes[0], sizes[1], 1, 3)).readUntilDropped())
                        .isEmpty();
            }
        }
    }

    @Test
    void aMalformedRequestFailsAlone() throws IOException {
        try (RawPeer peer = new RawPeer(serve(false)).authenticate(secret)) {
            for (String body : List.of(
                    "",
                    "null",
                    "{\"text\":",
                    "[]",
                    "{\"times\":1e999}",
                    "{\"times\":" + "9".repeat(5000) + "}",
                    "{\"more\":" + "[".repeat(100_000))) {
                assertThat(peer.call("Say", body)).startsWith("!").contains("INVALID", "Say is malformed");
            }
            assertThat(served).isEmpty();
        }
    }

    @Test
    void anotherVersionsMessagesAreUnderstoodAsFarAsTheyCanBe() throws IOException {
        try (RawPeer peer = new RawPeer(serve(false)).authenticate(secret)) {
            assertThat(peer.call("Shout", "{}")).contains("REFUSED", "does not take Shout requests");
            peer.call("Say", "{\"text\":\"later\",\"times\":2,\"tone\":{\"loud\":[true]}}");
            peer.call("Say", "{\"text\":\"earlier\"}");
        }
        assertThat(served).containsExactly(new Say("later", 2), new Say("earlier", 0));
        var failure = Json.MAPPER
                .readValue("{\"code\":\"NOVEL\",\"message\":\"Why.\",\"more\":1}", Frame.Failure.class)
                .toException();
        assertThat(failure).hasMessage("Why.");
        assertThat(failure.code()).isEqualTo(ErrorCode.INTERNAL);
    }
}
