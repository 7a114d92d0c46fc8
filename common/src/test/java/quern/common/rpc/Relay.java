package quern.common.rpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;

/** Passes bytes between clients and a server, and reads them. It may speak TLS itself to either side. */
final class Relay implements AutoCloseable {
    private final EventLoopGroup thread = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Tls tls = new Tls(Secret.generate());
    private final ByteBuf seen = Unpooled.buffer();
    private final Channel socket;

    Relay(Address server, boolean tlsToClient, boolean tlsToServer) {
        socket = new ServerBootstrap()
                .group(thread)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel front) {
                        ChannelFuture back = new Bootstrap()
                                .group(thread)
                                .channel(NioSocketChannel.class)
                                .handler(new Pipe(front.newSucceededFuture()))
                                .connect(server.host(), server.port());
                        if (tlsToServer) {
                            back.channel().pipeline().addFirst(tls.client().newHandler(back.channel()));
                        }
                        if (tlsToClient) {
                            front.pipeline().addLast(new Doorway(tls, true));
                        }
                        front.pipeline().addLast(new Pipe(back));
                    }
                })
                .bind("127.0.0.1", 0)
                .syncUninterruptibly()
                .channel();
    }

    Address address() {
        return Address.loopback(((InetSocketAddress) socket.localAddress()).getPort());
    }

    String seen() {
        return thread.submit(() -> seen.toString(ISO_8859_1))
                .syncUninterruptibly()
                .getNow();
    }

    @Override
    public void close() {
        thread.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private final class Pipe extends ChannelInboundHandlerAdapter {
        private final ChannelFuture target;

        Pipe(ChannelFuture target) {
            this.target = target;
        }

        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            seen.writeBytes(((ByteBuf) bytes).duplicate());
            target.addListener(_ -> target.channel().writeAndFlush(bytes));
        }
    }
}
