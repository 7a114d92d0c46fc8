package quern.master.web;

import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.common.settings.NetworkSettings;
import quern.common.settings.Settings;
import quern.master.web.http.Clients;
import quern.master.web.http.HttpServer;

/**
 * A master's HTTP port. Until somebody connects it is a socket and a sleeping thread, so a cluster that never speaks
 * HTTP pays nothing for it.
 */
public final class WebServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
    private static final int BACKLOG = 512;

    private record Running(MasterClient master, HttpServer http) {}

    private final ServerSocketChannel socket;
    private final String host;
    private final boolean secure;
    private final Settings settings;
    private @Nullable Running running;

    private WebServer(ServerSocketChannel socket, String host, Settings settings) {
        this.socket = socket;
        this.host = host;
        secure = !socket.socket().getInetAddress().isLoopbackAddress() || NetworkSettings.alwaysTls(settings);
        this.settings = settings;
    }

    /**
     * Takes the port. Clients wait there until {@link #serve}.
     *
     * @param host the name by which they know this machine
     */
    public static WebServer bind(Address address, String host, Settings settings) throws IOException {
        ServerSocketChannel socket = ServerSocketChannel.open();
        try {
            socket.socket().bind(new InetSocketAddress(address.host(), address.port()), BACKLOG);
            return new WebServer(socket, host, settings);
        } catch (IOException e) {
            socket.close();
            throw new QuernException(
                    ErrorCode.IO,
                    "Cannot serve HTTP on " + address + ": " + e.getMessage()
                            + ". Stop the process that uses the port, or choose another with --web.");
        }
    }

    public String url() {
        return (secure ? "https://" : "http://") + host + ":" + socket.socket().getLocalPort();
    }

    /** Serves as a client of this process's master, on a network of its own. */
    public WebServer serve(Address self, Secret secret) {
        Thread.ofPlatform().daemon().name("http-accept").start(() -> {
            while (socket.isOpen()) {
                acceptOne(self, secret);
            }
        });
        return this;
    }

    private void acceptOne(Address self, Secret secret) {
        try {
            handOver(socket.accept(), self, secret);
        } catch (IOException | RuntimeException e) {
            if (socket.isOpen()) {
                LOG.warn("Cannot accept an HTTP connection", e);
                Futures.backOff(Duration.ofSeconds(1));
            }
        }
    }

    private synchronized void handOver(SocketChannel client, Address self, Secret secret) throws IOException {
        if (!socket.isOpen()) {
            client.close();
            return;
        }
        if (running == null) {
            MasterClient master = MasterClient.patient(new Network(secret), List.of(self));
            SslContext tls = secure ? secret.authority().serverContext(List.of(host)) : null;
            running = new Running(
                    master, new HttpServer(Site.routes(new Clients(master), self, settings), tls, settings));
        }
        running.http().serve(client);
    }

    @Override
    public synchronized void close() throws IOException {
        socket.close();
        if (running != null) {
            running.http().close();
            running.master().network().close();
        }
    }
}
