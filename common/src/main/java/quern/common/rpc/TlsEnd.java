package quern.common.rpc;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProtocols;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import java.security.cert.Certificate;
import java.security.cert.CertificateEncodingException;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;

/**
 * The client's or the server's end of TLS.
 *
 * <p>A client takes whatever certificate it is shown, and the {@link Handshake} then proves that certificate with the
 * secret. So neither names nor clocks need be right, and a relay that shows one of its own makes both proofs fail.
 */
final class TlsEnd {
    private static final int CLOSE_MILLIS = 100;

    /** Sixteen records share a buffer, which spares bulk transfers allocations and writes. */
    private static final int WRAP_BYTES = 256 << 10;

    private final SslContext context;

    private TlsEnd(SslContext context) {
        this.context = context;
    }

    static TlsEnd server(Secret secret) {
        return new TlsEnd(secret.authority().serverContext(List.of()));
    }

    static TlsEnd client() {
        try {
            return new TlsEnd(SslContextBuilder.forClient()
                    .protocols(SslProtocols.TLS_v1_3)
                    .trustManager(InsecureTrustManagerFactory.INSTANCE)
                    .endpointIdentificationAlgorithm(null)
                    .build());
        } catch (SSLException e) {
            throw new IllegalStateException("Cannot set up TLS", e);
        }
    }

    ChannelHandler newHandler(Channel channel) {
        SslHandler handler = context.newHandler(channel.alloc());
        handler.setHandshakeTimeoutMillis(0); // The handshake of the secret has one deadline for both.
        handler.setCloseNotifyFlushTimeoutMillis(CLOSE_MILLIS);
        handler.setWrapDataSize(WRAP_BYTES);
        return handler;
    }

    /** What ties a proof to an encrypted channel: the server's certificate, whose key never leaves its process. */
    static byte[] binding(Channel channel) {
        SSLEngine engine = channel.pipeline().get(SslHandler.class).engine();
        SSLSession session = engine.getSession();
        try {
            Certificate[] chain =
                    engine.getUseClientMode() ? session.getPeerCertificates() : session.getLocalCertificates();
            return chain[0].getEncoded();
        } catch (SSLException | CertificateEncodingException e) {
            throw new IllegalStateException("its TLS session has no certificate", e);
        }
    }

    /** Whether a failure says that the peer speaks something other than TLS. */
    static boolean isOtherProtocol(Throwable failure) {
        return failure instanceof NotSslRecordException || failure.getCause() instanceof NotSslRecordException;
    }
}
