package quern.common.rpc;

import static java.util.Objects.requireNonNull;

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
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** A process's network threads, with the connections that it has opened and the secret that they all prove. */
public final class Network implements AutoCloseable {

    private static final int CONNECT_TIMEOUT_MILLIS = 5000;
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(8 << 20, 16 << 20);

    private record Lane(Address address, int number) {}

    private final Secret secret;
    private final EventLoopGroup threads;
    private final Map<Lane, Connection> connections = new ConcurrentHashMap<>();

    public Network(Secret secret) {
        this.secret = secret;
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
        return requireNonNull(connections.compute(
                new Lane(address, lane), (_, open) -> open == null || open.isClosed() ? connect(address) : open));
    }

    /** Closes the shared connection to a process, if there is one, and so fails its calls. */
    void disconnect(Address address, ErrorCode code, String reason) {
        Connection open = connections.get(new Lane(address, 0));
        if (open != null) {
            open.close(code, reason);
        }
    }

    boolean isClosed() {
        return threads.isShuttingDown();
    }

    private Connection connect(Address address) {
        if (threads.isShuttingDown()) {
            throw new QuernException(ErrorCode.CANCELLED, "This process is stopping.");
        }
        CompletableFuture<Channel> handshake = new CompletableFuture<>();
        ChannelFuture registered = new Bootstrap()
                .group(threads)
                .channel(NioSocketChannel.class)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_TIMEOUT_MILLIS)
                .handler(initializer(channel -> greet(channel, false, handshake)))
                .register();
        Channel channel = registered.channel();
        Connection connection = new Connection(address, channel);
        handshake.thenRun(connection::authenticated);
        handshake.exceptionally(cause -> {
            QuernException failure = QuernException.from(cause);
            connection.close(failure.code(), failure.getMessage());
            return channel;
        });
        InetSocketAddress target = new InetSocketAddress(address.host(), address.port());
        registered.addListener(_ -> channel.connect(target).addListener(connected -> {
            if (!connected.isSuccess()) {
                connection.close(
                        ErrorCode.UNAVAILABLE, target.isUnresolved() ? "unknown host" : "nothing answers there");
            }
        }));
        return connection;
    }

    public Listener bind(Address address) {
        CompletableFuture<Routes> routes = new CompletableFuture<>();
        ChannelGroup sessions = new DefaultChannelGroup(threads.next(), true);
        ChannelFuture bound = new ServerBootstrap()
                .group(threads)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_REUSEADDR, true)
                .option(ChannelOption.AUTO_READ, false)
                .childHandler(initializer(channel -> {
                    sessions.add(channel);
                    CompletableFuture<Channel> handshake = new CompletableFuture<>();
                    handshake.thenRun(() -> channel.pipeline().addLast(new ServerSession(channel, routes.join())));
                    greet(channel, true, handshake);
                }))
                .bind(address.host(), address.port())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new QuernException(
                    ErrorCode.IO,
                    "Cannot listen on " + address + ": " + bound.cause().getMessage()
                            + ". Stop the process that uses the port, or choose another address with --listen.");
        }
        int port = ((InetSocketAddress) bound.channel().localAddress()).getPort();
        return new Listener(new Address(address.host(), port), bound.channel(), sessions, routes);
    }

    private void greet(Channel channel, boolean server, CompletableFuture<Channel> handshake) {
        FrameDecoder decoder = new FrameDecoder();
        channel.config().setRecvByteBufAllocator(decoder.receiveBuffers());
        channel.pipeline().addLast(new Handshake(secret, server, decoder, handshake));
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
