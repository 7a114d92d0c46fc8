package quern.common.rpc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

class HandshakeTest extends ServerFixture {
    private static final byte[] REQUEST = RawPeer.frame("Say", "{\"text\":\"let me in\",\"times\":1}");

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void aTunnelCanReadNothingIfTheFarEndDemandsTls(boolean alwaysTls) {
        try (Relay tunnel = new Relay(serve(alwaysTls), false, false)) {
            assertThat(say(tunnel.address(), "private words")).isEqualTo("private words");
            assertThat(tunnel.seen().contains("private words")).isEqualTo(!alwaysTls);
            assertThat(tunnel.seen()).doesNotContain(secret.reveal());
        }
    }

    @ParameterizedTest
    @CsvSource({"true,true", "true,false", "false,true"})
    void aRelayThatEndsTlsIsFoundOut(boolean tlsToClient, boolean tlsToServer) {
        try (Relay relay = new Relay(serve(tlsToServer), tlsToClient, tlsToServer)) {
            assertRefused(() -> say(relay.address(), "private words"), "secret");
            assertThat(relay.seen()).contains("QUERN").doesNotContain("private words");
        }
        assertThat(served).isEmpty();
    }

    @Test
    void theSecretIsNotEnoughWhereTlsIsDemanded() throws IOException {
        try (RawPeer peer = new RawPeer(serve(true))) {
            byte[] answer = peer.send(RawPeer.greeting(1)).read(22);
            assertThat(answer).isEqualTo(Arrays.copyOf("QUERN".getBytes(US_ASCII), 22));
            assertThat(peer.send(RawPeer.greeting(1))
                            .send(RawPeer.proof(secret, answer))
                            .send(REQUEST)
                            .readUntilDropped())
                    .isEmpty();
        }
        assertThat(served).isEmpty();
    }

    @Test
    void aProofServesOnceAndInOneDirection() throws IOException {
        Address server = serve(false);
        try (RawPeer first = new RawPeer(server);
                RawPeer replaying = new RawPeer(server)) {
            byte[] answer = first.send(RawPeer.greeting(1)).read(22 + 32);
            assertThat(first.send(Arrays.copyOfRange(answer, 22, 54))
                            .send(REQUEST)
                            .readUntilDropped())
                    .isEmpty();
            replaying.send(RawPeer.greeting(1)).read(22 + 32);
            assertThat(replaying
                            .send(RawPeer.proof(secret, answer))
                            .send(REQUEST)
                            .readUntilDropped())
                    .isEmpty();
        }
        assertThat(served).isEmpty();
    }

    @Test
    void aServerTellsAnotherVersionItsOwn() throws IOException {
        try (RawPeer later = new RawPeer(serve(false))) {
            assertThat(later.send(RawPeer.greeting(2)).readUntilDropped())
                    .hasSize(22)
                    .startsWith(Arrays.copyOf(RawPeer.greeting(1), 6));
        }
    }

    @Test
    void aClientSaysWhatItHasReached() {
        assertRefused(
                () -> callServerThatAnswers(RawPeer.greeting(2)), "incompatible version of Quern, with protocol 2");
        byte[] http = "HTTP/1.1 400 Bad Request\r\n\r\n".getBytes(US_ASCII);
        assertRefused(() -> callServerThatAnswers(http), "not a Quern master or node");
        assertRefused(() -> callServerThatAnswers(RawPeer.greeting(0), http), "not a Quern master or node");
    }

    @Test
    void noDamagedHandshakeIsAccepted() throws IOException {
        Address server = serve(false);
        Random random = new Random(1);
        for (int damaged = 0; damaged < 22 + 32; damaged++) {
            try (RawPeer peer = new RawPeer(server)) {
                byte[] greeting = RawPeer.greeting(1);
                if (damaged < 22) {
                    greeting[damaged] ^= (byte) random.nextInt(1, 256);
                }
                byte[] proof = RawPeer.proof(secret, peer.send(greeting).read(damaged < 6 ? 0 : 22));
                if (damaged >= 22) {
                    proof[damaged - 22] ^= (byte) random.nextInt(1, 256);
                }
                peer.send(proof).send(REQUEST).sayNoMore().readUntilDropped();
            }
        }
        assertThat(served).isEmpty();
        try (RawPeer sound = new RawPeer(server).authenticate(secret)) {
            assertThat(sound.call("Say", "{\"text\":\"hello\",\"times\":1}")).isEqualTo("=\"hello\"");
        }
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void damagedOpeningsHarmNoServer(boolean alwaysTls) throws IOException, NoSuchAlgorithmException {
        Address server = serve(alwaysTls);
        byte[][] openings = {clientHello(), RawPeer.greeting(1), REQUEST};
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            byte[] opening = openings[seed % openings.length];
            byte[] damaged = Arrays.copyOf(opening, random.nextInt(1, 2 * opening.length));
            for (int changes = random.nextInt(4); changes > 0; changes--) {
                damaged[random.nextInt(Math.min(damaged.length, 1 << random.nextInt(10)))] = (byte) random.nextInt();
            }
            try (RawPeer peer = new RawPeer(server)) {
                peer.send(damaged).send(REQUEST).sayNoMore().readUntilDropped();
            }
            assertThat(served).as("seed %d", seed).isEmpty();
        }
        assertThat(say(server, "still here")).isEqualTo("still here");
    }

    private static byte[] clientHello() throws IOException, NoSuchAlgorithmException {
        SSLEngine engine = SSLContext.getDefault().createSSLEngine();
        engine.setUseClientMode(true);
        ByteBuffer hello = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
        engine.wrap(ByteBuffer.allocate(0), hello);
        return Arrays.copyOf(hello.array(), hello.position());
    }

    /** Each answer follows something that the client has sent. */
    private void callServerThatAnswers(byte[]... answers) throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<String> call = network(Network.Limits.DEFAULT)
                    .connection(Address.loopback(socket.getLocalPort()))
                    .call(new Say("hello", 1), PATIENCE);
            try (Socket client = socket.accept()) {
                for (byte[] answer : answers) {
                    client.getInputStream().skipNBytes(22);
                    client.getOutputStream().write(answer);
                }
                Futures.await(call);
            }
        }
    }

    private static void assertRefused(ThrowingCallable call, String reason) {
        assertThatThrownBy(call)
                .hasMessageContaining(reason)
                .isInstanceOfSatisfying(
                        QuernException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.REFUSED));
    }
}
