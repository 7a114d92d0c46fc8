package quern.common.rpc;

import io.netty.channel.Channel;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Puts TLS on a process's connections. A process that stays on loopback loads no more of TLS than this class. */
final class Tls {
    /** The name of the handler in a pipeline that is encrypted. */
    static final String HANDLER = "tls";

    private final Secret secret;
    private @Nullable TlsEnd server;
    private @Nullable TlsEnd client;

    Tls(Secret secret) {
        this.secret = secret;
    }

    static boolean isOnLoopback(Channel channel) {
        return channel.remoteAddress() instanceof InetSocketAddress peer
                && peer.getAddress().isLoopbackAddress();
    }

    static boolean isOn(Channel channel) {
        return channel.pipeline().get(HANDLER) != null;
    }

    /** Does the slow first work now, so that no network thread has to. */
    void prepare() {
        server();
        client();
    }

    synchronized TlsEnd server() {
        if (server == null) {
            server = TlsEnd.server(secret);
        }
        return server;
    }

    synchronized TlsEnd client() {
        if (client == null) {
            client = TlsEnd.client();
        }
        return client;
    }
}
