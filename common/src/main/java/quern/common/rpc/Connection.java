package quern.common.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.json.Json;
import quern.common.settings.Units;

/** A client's end of a connection, shared by many calls. Requests arrive in the order in which they were sent. */
public final class Connection {
    private static final AtomicLong CALL_IDS = new AtomicLong(new SecureRandom().nextLong());

    private record Pending<R>(Request<R> request, CompletableFuture<Reply<R>> reply, Future<?> deadline) {}

    private final Address address;
    private final Channel channel;
    private final Supplier<Connection> successor;
    private final FrameSender sender;
    private final Map<Long, Pending<?>> pending = new ConcurrentHashMap<>();

    // Guarded by this.
    private @Nullable List<Frame> awaitingHandshake = new ArrayList<>();
    private @Nullable QuernException failure;
    private boolean used;
    private boolean retired;

    /** @param successor takes the calls that come after this connection was closed for being idle */
    Connection(Address address, Channel channel, Supplier<Connection> successor) {
        this.address = address;
        this.channel = channel;
        this.successor = successor;
        this.sender = new FrameSender(channel);
    }

    public static long newCallId() {
        return CALL_IDS.incrementAndGet();
    }

    /** Sends a request that has no payload either way. */
    public <R> CompletableFuture<R> call(Request<R> request, Duration timeout) {
        return call(newCallId(), request, timeout);
    }

    /**
     * Sends a request, taking ownership of its payload. The caller closes or {@link Reply#discard discards} the reply,
     * and bounds how many calls it has in flight.
     */
    public <R> CompletableFuture<Reply<R>> exchange(Request<R> request, ByteBuf payload, Duration timeout) {
        return exchange(newCallId(), request, payload, timeout);
    }

    /** Sends a request under an id from {@link #newCallId}, which its retries share so that it applies once. */
    public <R> CompletableFuture<R> call(long id, Request<R> request, Duration timeout) {
        return exchange(id, request, Unpooled.EMPTY_BUFFER, timeout).thenApply(reply -> {
            try (reply) {
                return reply.value();
            }
        });
    }

    private <R> CompletableFuture<Reply<R>> exchange(long id, Request<R> request, ByteBuf payload, Duration timeout) {
        Frame frame = Frame.of(id, Messages.nameOf(request.getClass()), request, payload);
        return send(frame, request, timeout);
    }

    private <R> CompletableFuture<Reply<R>> send(Frame frame, Request<R> request, Duration timeout) {
        synchronized (this) {
            if (failure != null) {
                frame.payload().release();
                return CompletableFuture.failedFuture(failure);
            }
            if (!retired) {
                used = true;
                CompletableFuture<Reply<R>> reply = new CompletableFuture<>();
                // The deadline stands even if the caller gives up first: only an answer shows that the frame has left.
                Future<?> deadline =
                        channel.eventLoop().schedule(() -> expire(timeout), timeout.toNanos(), TimeUnit.NANOSECONDS);
                pending.put(frame.callId(), new Pending<>(request, reply, deadline));
                if (awaitingHandshake == null) {
                    sender.send(frame);
                } else {
                    awaitingHandshake.add(frame);
                }
                return reply;
            }
        }
        return successor.get().send(frame, request, timeout);
    }

    /** Closes the connection if nothing has used it since this was last called. No caller notices. */
    synchronized void retireIfIdle() {
        if (!used && pending.isEmpty()) {
            retired = true;
            channel.close();
        }
        used = !pending.isEmpty();
    }

    /** A silent peer loses the whole connection, or what is queued for it would grow without bound. */
    private void expire(Duration timeout) {
        close(ErrorCode.UNAVAILABLE, "it did not answer within " + Units.formatDuration(timeout));
    }

    synchronized boolean isClosed() {
        return failure != null || retired;
    }

    synchronized void authenticated() {
        channel.pipeline().addLast(new ReplyHandler());
        if (awaitingHandshake != null) {
            awaitingHandshake.forEach(sender::send);
            awaitingHandshake = null;
        }
    }

    void close(ErrorCode code, String reason) {
        QuernException cause = new QuernException(code, "Cannot reach " + address + ": " + reason + ".");
        synchronized (this) {
            if (isClosed()) {
                return;
            }
            failure = cause;
            if (awaitingHandshake != null) {
                awaitingHandshake.forEach(frame -> frame.payload().release());
                awaitingHandshake = null;
            }
        }
        if (channel.isRegistered()) {
            channel.close();
        }
        pending.values().forEach(call -> {
            call.deadline().cancel(false);
            call.reply().completeExceptionally(cause);
        });
        pending.clear();
    }

    private final class ReplyHandler extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            Frame frame = (Frame) message;
            try {
                Pending<?> call = pending.get(frame.callId());
                if (call != null) {
                    call.deadline().cancel(false);
                    complete(call, frame);
                    pending.remove(frame.callId(), call);
                }
            } finally {
                frame.payload().release();
            }
        }

        private <R> void complete(Pending<R> call, Frame frame) {
            if (frame.type().equals(Frame.FAILURE)) {
                Frame.Failure failed = Json.MAPPER.readValue(frame.body(), Frame.Failure.class);
                call.reply().completeExceptionally(failed.toException());
                return;
            }
            R value = Json.MAPPER.readValue(frame.body(), Messages.replyTypeOf(call.request()));
            if (!call.reply().complete(new Reply<>(value, frame.payload().retain()))) {
                frame.payload().release();
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            close(ErrorCode.UNAVAILABLE, "the connection was closed");
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            close(ErrorCode.UNAVAILABLE, String.valueOf(cause.getMessage()));
        }
    }
}
