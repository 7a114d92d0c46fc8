package quern.master.web.http;

import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.handler.codec.http.HttpObject;
import io.netty.util.ReferenceCountUtil;
import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import quern.common.rpc.Payloads;

/**
 * One connection, for a thread that blocks. The socket is read only when that thread has used up what came before, so
 * a slow store slows the client and nothing piles up.
 */
final class Wire extends ChannelInboundHandlerAdapter implements AutoCloseable {
    static final int BULK_BYTES = Payloads.SMALL_BYTES;

    private static final int HEAD_BYTES = 4096;
    private static final Object END = new Object();

    private final Channel channel;
    private final BlockingQueue<Object> received = new LinkedBlockingQueue<>();
    private volatile int readBytes = HEAD_BYTES;
    private volatile boolean closed;

    Wire(Channel channel) {
        this.channel = channel;
        channel.config().setAutoRead(false).setRecvByteBufAllocator(new DefaultMaxMessagesRecvByteBufAllocator() {
            @Override
            public ExtendedHandle newHandle() {
                return new MaxMessageHandle() {
                    @Override
                    public int guess() {
                        return readBytes;
                    }
                };
            }
        });
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (closed) {
            ReferenceCountUtil.release(message);
        } else {
            received.add(message);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        received.add(END);
    }

    /** A reset, or a client that speaks something else. Neither is the operator's business. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        var _ = context.close();
    }

    /** Large reads are for admitted uploads alone: a stranger's connection holds little memory. */
    void expectBulk(boolean bulk) {
        readBytes = bulk ? BULK_BYTES : HEAD_BYTES;
    }

    /** The next part of a request, which the caller must release. */
    HttpObject receive(Duration patience) throws IOException {
        if (received.isEmpty()) {
            channel.read();
        }
        try {
            return switch (received.poll(patience.toNanos(), TimeUnit.NANOSECONDS)) {
                case HttpObject part -> part;
                case null -> throw new SocketTimeoutException("The client stopped sending.");
                default -> {
                    received.add(END);
                    throw new EOFException("The client closed the connection.");
                }
            };
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }

    /** Gives a client whose request made no sense a moment to finish sending it, and to read why. */
    void awaitHangUp() {
        channel.read();
        channel.closeFuture().awaitUninterruptibly(1, TimeUnit.SECONDS);
    }

    ChannelFuture send(Object part) {
        return channel.writeAndFlush(part);
    }

    static void await(ChannelFuture sent, Duration patience) throws IOException {
        if (!sent.awaitUninterruptibly(patience.toMillis()) || !sent.isSuccess()) {
            throw new IOException("The client stopped reading.", sent.cause());
        }
    }

    /**
     * While this is on, the connection ends with a reset, even if the process is killed. Some clients take an orderly
     * end for the end of the file, whatever length was promised.
     */
    void resetOnClose(boolean reset) throws IOException {
        try {
            channel.config().setOption(ChannelOption.SO_LINGER, reset ? 0 : -1);
        } catch (ChannelException e) {
            throw new IOException("The client closed the connection.", e);
        }
    }

    /** Closes the socket at once, with no farewell from TLS. */
    void cut() {
        ChannelHandlerContext nearestSocket = channel.pipeline().firstContext();
        if (nearestSocket != null) {
            nearestSocket.close().awaitUninterruptibly();
        }
    }

    @Override
    public void close() {
        closed = true;
        channel.close().awaitUninterruptibly();
        received.forEach(ReferenceCountUtil::release);
    }
}
