package quern.common.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.QuernException;

/** A server's end of one connection. It stops reading while too much is unanswered or unsent. */
final class ServerSession extends ChannelInboundHandlerAdapter {
    private static final Logger LOG = LoggerFactory.getLogger(ServerSession.class);
    private static final AtomicLong CONNECTION_IDS = new AtomicLong();
    private static final long MAX_UNANSWERED_BYTES = 32 << 20;

    /** What a call is charged on top of its bytes, which bounds the number of small ones. */
    private static final int CALL_OVERHEAD_BYTES = 4096;

    private final long id = CONNECTION_IDS.incrementAndGet();
    private final Channel channel;
    private final Routes routes;
    private final FrameSender sender;
    private final AtomicLong unansweredBytes = new AtomicLong();
    private volatile boolean used;

    ServerSession(Channel channel, Routes routes) {
        this.channel = channel;
        this.routes = routes;
        this.sender = new FrameSender(channel);
    }

    /** Drops a peer that waits for nothing, and has sent nothing since this was last called. */
    void closeIfIdle() {
        if (unansweredBytes.get() == 0 && !used) {
            channel.close();
        }
        used = false;
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        used = true;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        Frame frame = (Frame) message;
        serve(frame, new RemoteCall<>(frame));
        regulate();
    }

    @SuppressWarnings("unchecked") // The route's handler answers with the request's own reply type.
    private <R> void serve(Frame frame, Call<R> call) {
        try {
            routes.dispatch((Request<R>) frame.read(routes.typeNamed(frame.type())), call);
        } catch (RuntimeException e) {
            call.fail(QuernException.from(e));
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        regulate();
    }

    private void regulate() {
        channel.config().setAutoRead(channel.isWritable() && unansweredBytes.get() < MAX_UNANSWERED_BYTES);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        routes.disconnected(id);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.warn("Dropping the connection from {}: {}", channel.remoteAddress(), cause.toString());
        }
        context.close();
    }

    private final class RemoteCall<R> implements Call<R> {
        private final long callId;
        private final ByteBuf payload;
        private final long bytes;
        private final AtomicBoolean answered = new AtomicBoolean();

        RemoteCall(Frame frame) {
            callId = frame.callId();
            payload = frame.payload();
            bytes = (long) CALL_OVERHEAD_BYTES + frame.body().length + payload.readableBytes();
            unansweredBytes.addAndGet(bytes);
        }

        @Override
        public long id() {
            return callId;
        }

        @Override
        public long connection() {
            return id;
        }

        @Override
        public ByteBuf payload() {
            return payload;
        }

        @Override
        public void reply(R value, ByteBuf replyPayload) {
            try {
                answer(Frame.of(callId, Frame.REPLY, value, replyPayload));
            } catch (RuntimeException e) {
                fail(QuernException.from(e));
            }
        }

        @Override
        public void fail(QuernException failure) {
            answer(Frame.of(callId, Frame.FAILURE, new Frame.Failure(failure), Unpooled.EMPTY_BUFFER));
        }

        private void answer(Frame frame) {
            if (answered.getAndSet(true)) {
                frame.payload().release();
                return;
            }
            payload.release();
            used = true;
            boolean wasFull = unansweredBytes.getAndAdd(-bytes) >= MAX_UNANSWERED_BYTES;
            if (!channel.isActive()) {
                frame.payload().release();
                return;
            }
            sender.send(frame);
            if (wasFull) {
                channel.eventLoop().execute(ServerSession.this::regulate);
            }
        }
    }
}
