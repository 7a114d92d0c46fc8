package quern.common.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.ssl.OpenSslContext;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.Test;
import quern.common.rpc.Secret;

class AuthorityTest {
    private final Authority authority = Secret.of("0123456789abcdef".repeat(4)).authority();

    /** Users install this certificate, so no new JDK or version of Quern may change it. */
    @Test
    void itsCertificateFollowsFromTheSecretAlone() throws GeneralSecurityException {
        authority.certificate().verify(authority.certificate().getPublicKey());
        byte[] fingerprint = MessageDigest.getInstance("SHA-256")
                .digest(authority.certificate().getEncoded());
        assertThat(HexFormat.of().formatHex(fingerprint))
                .isEqualTo("c377781bbd64d712a627a889447f0397084fc9056d3c2e537d42b56745152c22");
        assertThat(Secret.generate().authority().certificate().getPublicKey())
                .isNotEqualTo(authority.certificate().getPublicKey());
    }

    @Test
    void itsServersAreTrustedUnderTheirOwnNamesAlone() throws SSLException {
        SslContext server = authority.serverContext(List.of("master.example", "10.1.2.3", "[fd00::7]"));
        SslContext client = trusting(authority);
        for (String host : List.of("master.example", "10.1.2.3", "fd00::7", "localhost", "127.0.0.1")) {
            shakeHands(client, host, server);
        }
        assertThatThrownBy(() -> shakeHands(client, "other.example", server))
                .hasCauseInstanceOf(SSLHandshakeException.class);
        SslContext stranger = trusting(Secret.generate().authority());
        assertThatThrownBy(() -> shakeHands(stranger, "localhost", server))
                .hasCauseInstanceOf(SSLHandshakeException.class);
    }

    /** Netty would quietly fall back on the JDK's ciphers. */
    @Test
    void theCiphersAreNative() {
        assertThat(authority.serverContext(List.of())).isInstanceOf(OpenSslContext.class);
    }

    private static SslContext trusting(Authority authority) throws SSLException {
        return SslContextBuilder.forClient()
                .trustManager(authority.certificate())
                .build();
    }

    private static void shakeHands(SslContext clientContext, String host, SslContext serverContext) {
        EmbeddedChannel client = new EmbeddedChannel();
        EmbeddedChannel server = new EmbeddedChannel();
        SslHandler handler = clientContext.newHandler(client.alloc(), host, 443);
        server.pipeline().addLast(serverContext.newHandler(server.alloc()));
        client.pipeline().addLast(handler);
        while (!client.outboundMessages().isEmpty()
                || !server.outboundMessages().isEmpty()) {
            pass(client, server);
            pass(server, client);
        }
        assertThat(handler.handshakeFuture().isSuccess()).as(host).isTrue();
    }

    private static void pass(EmbeddedChannel from, EmbeddedChannel to) {
        for (Object bytes = from.readOutbound(); bytes != null; bytes = from.readOutbound()) {
            to.writeInbound(bytes);
        }
    }
}
