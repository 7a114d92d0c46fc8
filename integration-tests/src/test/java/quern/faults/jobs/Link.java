package quern.faults.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import quern.common.rpc.Address;
import quern.common.rpc.Done;

/** A TCP proxy on loopback that a test can cut in either direction. */
final class Link implements AutoCloseable {
    /** One direction. While it is stalled, bytes wait as they do behind a broken cable. */
    static final class Direction {
        private volatile CompletableFuture<Done> flowing = CompletableFuture.completedFuture(Done.DONE);
        private volatile Consumer<String> tripwire = _ -> {};

        synchronized void stall() {
            if (flowing.isDone()) {
                flowing = new CompletableFuture<>();
            }
        }

        synchronized void resume() {
            tripwire = _ -> {};
            flowing.complete(Done.DONE);
        }

        boolean isStalled() {
            return !flowing.isDone();
        }

        /** Stalls a direction, this or the other, just before bytes that hold this text pass here. */
        void onText(String text, Direction victim) {
            tripwire = bytes -> {
                if (bytes.contains(text)) {
                    victim.stall();
                }
            };
        }

        private void pump(Socket from, Socket to) {
            try (from;
                    to) {
                byte[] buffer = new byte[64 << 10];
                for (int count; (count = from.getInputStream().read(buffer)) >= 0; ) {
                    tripwire.accept(new String(buffer, 0, count, ISO_8859_1));
                    flowing.join();
                    to.getOutputStream().write(buffer, 0, count);
                }
                flowing.join();
            } catch (IOException closed) {
                // Closing both sockets passes it on.
            }
        }
    }

    final Direction toServer = new Direction();
    final Direction toClient = new Direction();

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private volatile boolean refusing;

    Link(Supplier<Address> server) throws IOException {
        Thread.startVirtualThread(() -> {
            while (!listener.isClosed()) {
                accept(server);
            }
        });
    }

    Address address() {
        return Address.loopback(listener.getLocalPort());
    }

    private void accept(Supplier<Address> server) {
        Socket client = null;
        try {
            client = listener.accept();
            sockets.removeIf(Socket::isClosed);
            sockets.add(client);
            if (refusing) {
                client.close();
            } else {
                Address target = server.get();
                connect(client, new Socket(target.host(), target.port()));
            }
        } catch (IOException unreachable) {
            Stream.ofNullable(client).forEach(Link::drop);
        }
    }

    private void connect(Socket client, Socket server) throws IOException {
        sockets.add(server);
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        Thread.startVirtualThread(() -> toServer.pump(client, server));
        Thread.startVirtualThread(() -> toClient.pump(server, client));
    }

    /** Drops every connection with the bytes that it held back, and each new one. */
    void refuse() {
        refusing = true;
        sockets.forEach(Link::drop);
    }

    void heal() {
        refusing = false;
        toServer.resume();
        toClient.resume();
    }

    private static void drop(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        refuse();
        heal();
    }
}
