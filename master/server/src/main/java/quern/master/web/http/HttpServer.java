package quern.master.web.http;

import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.ssl.SslContext;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quern.common.settings.Settings;
import quern.common.settings.WebSettings;

/** Speaks HTTP/1.1 on the sockets that it is handed, each served by a virtual thread. */
public final class HttpServer implements AutoCloseable {
    private static final HttpDecoderConfig DECODING = new HttpDecoderConfig()
            .setMaxInitialLineLength(Limits.URL_BYTES)
            .setMaxHeaderSize(Limits.HEADER_BYTES)
            .setMaxChunkSize(Wire.BULK_BYTES);

    private final Router router;
    private final @Nullable SslContext tls;
    private final Limits limits;
    private final Semaphore connections;
    private final EventLoopGroup threads;

    public HttpServer(Router router, @Nullable SslContext tls, Settings settings) {
        this.router = router;
        this.tls = tls;
        limits = new Limits(settings);
        connections = new Semaphore(settings.get(WebSettings.CONNECTIONS));
        int count = Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 8);
        threads = new MultiThreadIoEventLoopGroup(
                count, new DefaultThreadFactory("http", true), NioIoHandler.newFactory());
    }

    public void serve(SocketChannel socket) throws IOException {
        if (!connections.tryAcquire()) {
            socket.close();
            return;
        }
        Thread.ofVirtual().name("http").start(() -> {
            try {
                converse(new NioSocketChannel(socket));
            } finally {
                connections.release();
            }
        });
    }

    private void converse(Channel channel) {
        Wire wire = new Wire(channel);
        if (tls != null) {
            channel.pipeline().addLast(tls.newHandler(channel.alloc()));
        }
        channel.pipeline().addLast(new HttpRequestDecoder(DECODING), new HttpResponseEncoder(), wire);
        if (!threads.register(channel).awaitUninterruptibly().isSuccess()) {
            return;
        }
        try {
            boolean more = true;
            while (more) {
                HttpRequest request = (HttpRequest) wire.receive(limits.requestTime());
                more = new Exchange(request, wire, limits, tls != null).run(router);
            }
        } catch (IOException | HttpError goneOrFailedHalfway) {
            wire.cut();
        } finally {
            wire.close();
        }
    }

    @Override
    public void close() {
        threads.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
