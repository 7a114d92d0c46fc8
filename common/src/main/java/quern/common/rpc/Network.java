package quern.common.rpc;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** A process's network threads, with the connections that it has opened and the secret that they all prove. */
public final class Network implements AutoCloseable {
    private static final int CONNECT_TIMEOUT_MILLIS = 5000;
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(8 << 20, 16 << 20);

    /**
     * What a listener puts up with.
     *
     * @param idle a connection is dropped after one to two times this much silence
     * @param strangers how many connections may be in their handshake at once
     */
    record Limits(Duration handshake, Duration idle, int strangers) {
        static final Limits DEFAULT = new Limits(Duration.ofSeconds(20), Duration.ofMinutes(4), 512);
    }

    private record Lane(Address address, int number) {}

    private final Secret secret;
    private final Limits limits;
    private final Tls tls;
    private final EventLoopGroup threads;
    private final Map<Lane, Connection> connections = new ConcurrentHashMap<>();

    public Network(Secret secret) {
        this(secret, Limits.DEFAULT);
    }

    Network(Secret secret, Limits limits) {
        this.secret = secret;
        this.limits = limits;
        tls = new Tls(secret);
        int count = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 16);
        threads = new MultiThreadIoEventLoopGroup(
                count, new DefaultThreadFactory("net", true), NioIoHandler.newFactory());
    }

    public Secret secret() {
        return secret;
    }

    /** The shared connection to a process, opened again if it was lost. Never blocks: failures show in its calls. */
    public Connection connection(Address address) {
        return connection(address, 0);
    }

    /**
     * One of several connections to a process. A busy server stops reading a connection, so calls that wait on each
     * other across processes, such as the hops of a write pipeline, need a lane each or they could wait in a circle.
     */
    public Connection connection(Address address, int lane) {
        return connection(new Lane(address, lane));
    }

    /** Closes the shared connection to a process, if there is one, and so fails its calls. */
    public void disconnect(Address address, ErrorCode code, String reason) {
        Connection open = connections.get(new Lane(address, 0));
        if (open != null) {
            open.close(code, reason);
        }
    }

    public boolean isClosed() {
        return threads.isShuttingDown();
    }

    private Connection connection(Lane lane) {
        Connection open = connections.get(lane);
        if (open != null && !open.isClosed()) {
            return open;
        }
        connections.values().removeIf(Connection::isClosed);
        return connections.computeIfAbsent(lane, this::connect);
    }

    private Connection connect(Lane lane) {
        if (threads.isShuttingDown()) {
            throw new QuernException(ErrorCode.CANCELLED, "This process is stopping.");
        }
        Handshake handshake = new Handshake(secret, tls, Handshake.Role.CLIENT, limits.handshake());
        ChannelFuture registered = new Bootstrap()
                .group(threads)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                .handler(initializer(channel -> channel.pipeline().addLast(handshake)))
                .register();
        Channel channel = registered.channel();
        Connection connection = new Connection(lane.address(), channel, () -> connection(lane));
        handshake.outcome().thenRun(() -> {
            connection.authenticated();
            // The client leaves well before the server would drop it, so no call crosses the server's close.
            whileOpen(channel, limits.idle().dividedBy(4), connection::retireIfIdle);
        });
        handshake.outcome().exceptionally(cause -> {
            QuernException failure = QuernException.from(cause);
            connection.close(failure.code(), failure.getMessage());
            return Done.DONE;
        });
        registered.addListener(_ -> lane.address().resolve().whenComplete((target, unknown) -> {
            if (unknown != null) {
                connection.close(ErrorCode.UNAVAILABLE, "unknown host");
                return;
            }
            channel.connect(target).addListener(connected -> {
                if (!connected.isSuccess()) {
                    connection.close(ErrorCode.UNAVAILABLE, "nothing answers there");
                }
            });
        }));
        return connection;
    }

    /** A listener that takes plain text from loopback, and only TLS from elsewhere. */
    public Listener bind(Address address) {
        return bind(address, false);
    }

    /** A listener that may demand TLS of peers on loopback too. */
    public Listener bind(Address address, boolean alwaysTls) {
        CompletableFuture<Routes> routes = new CompletableFuture<>();
        ChannelGroup sessions = new DefaultChannelGroup(threads.next(), true);
        Strangers strangers = new Strangers(limits.strangers());
        ChannelFuture bound = new ServerBootstrap()
                .group(threads)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .option(ChannelOption.AUTO_READ, false)
                .childHandler(initializer(channel -> {
                    sessions.add(channel);
                    Handshake handshake = new Handshake(secret, tls, Handshake.Role.SERVER, limits.handshake());
                    strangers.watch(channel, handshake.outcome());
                    handshake.outcome().thenRun(() -> serve(channel, routes.join()));
                    channel.pipeline().addLast(new Doorway(tls, alwaysTls), handshake);
                }))
                .bind(address.host(), address.port())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw cannotListen(address, bound.cause());
        }
        InetSocketAddress local = (InetSocketAddress) bound.channel().localAddress();
        if (alwaysTls || !local.getAddress().isLoopbackAddress()) {
            tls.prepare();
        }
        return new Listener(new Address(address.host(), local.getPort()), bound.channel(), sessions, routes);
    }

    private static QuernException cannotListen(Address address, Throwable cause) {
        String problem = cause instanceof UnresolvedAddressException ? "unknown host" : cause.getMessage();
        return new QuernException(
                ErrorCode.IO,
                "Cannot listen on " + address + ": " + problem
                        + ". Stop the process that uses the port, or choose another address with --listen.");
    }

    private void serve(Channel channel, Routes routes) {
        ServerSession session = new ServerSession(channel, routes);
        channel.pipeline().addLast(session);
        whileOpen(channel, limits.idle(), session::closeIfIdle);
    }

    private static void whileOpen(Channel channel, Duration interval, Runnable task) {
        long nanos = interval.toNanos();
        Future<?> repeated = channel.eventLoop().scheduleWithFixedDelay(task, nanos, nanos, TimeUnit.NANOSECONDS);
        channel.closeFuture().addListener(_ -> repeated.cancel(false));
    }

    private static ChannelInitializer<Channel> initializer(Consumer<Channel> addHandlers) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
                channel.config().setWriteBufferWaterMark(UNSENT_BYTES);
                addHandlers.accept(channel);
            }
        };
    }

    @Override
    public void close() {
        connections.values().forEach(connection -> connection.close(ErrorCode.CANCELLED, "this process is stopping"));
        threads.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
