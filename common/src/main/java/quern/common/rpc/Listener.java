package quern.common.rpc;

import io.netty.channel.Channel;
import io.netty.channel.group.ChannelGroup;
import java.util.concurrent.CompletableFuture;

/** A bound port. It accepts connections once it is given routes, so a server can know its address first. */
public final class Listener implements AutoCloseable {
    private final Address address;
    private final Channel socket;
    private final ChannelGroup sessions;
    private final CompletableFuture<Routes> routes;

    Listener(Address address, Channel socket, ChannelGroup sessions, CompletableFuture<Routes> routes) {
        this.address = address;
        this.socket = socket;
        this.sessions = sessions;
        this.routes = routes;
    }

    /** The bound address, with the port that the system chose if it was asked to. */
    public Address address() {
        return address;
    }

    public Listener serve(Routes served) {
        routes.complete(served);
        socket.config().setAutoRead(true);
        return this;
    }

    @Override
    public void close() {
        socket.close().awaitUninterruptibly();
        sessions.close().awaitUninterruptibly();
    }
}
