package quern.common.rpc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.RecvByteBufAllocator;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Cuts a connection's bytes into frames. An oversized frame ends the connection. */
final class FrameDecoder extends ChannelInboundHandlerAdapter {
    private static final int READS_PER_TURN = 4;

    private final ByteBuf prefix = Unpooled.buffer(Frame.PREFIX_BYTES, Frame.PREFIX_BYTES);
    private @Nullable Partial partial;
    private @Nullable ByteBuf payloadRest;

    private record Partial(long callId, ByteBuf type, ByteBuf body, ByteBuf payload) {}

    /** Has the socket read the rest of a payload straight into its place, which spares bulk bytes a copy. */
    @SuppressWarnings("deprecation") // Netty's channels still ask for the plain kind of handle.
    RecvByteBufAllocator receiveBuffers() {
        return new AdaptiveRecvByteBufAllocator(512, 4096, 64 << 10) {
            @Override
            public Handle newHandle() {
                return new DelegatingHandle(super.newHandle()) {
                    @Override
                    public ByteBuf allocate(ByteBufAllocator allocator) {
                        ByteBuf payload = partial == null ? Unpooled.EMPTY_BUFFER : partial.payload();
                        payloadRest = payload.isReadable()
                                ? payload.slice(payload.writerIndex(), payload.writableBytes())
                                : null;
                        return payloadRest == null
                                ? super.allocate(allocator)
                                : payloadRest.clear().retain();
                    }
                };
            }
        }.maxMessagesPerRead(READS_PER_TURN);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Asks whether it is the very buffer that was lent.
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf in = (ByteBuf) message;
        try {
            if (in == payloadRest && partial != null) {
                partial.payload().writerIndex(partial.payload().writerIndex() + in.readableBytes());
                in.clear();
            }
            do {
                if (partial == null && fill(prefix, in)) {
                    partial = begin();
                }
                Partial frame = partial;
                if (frame != null && fill(frame.type(), in) && fill(frame.body(), in) && fill(frame.payload(), in)) {
                    partial = null;
                    context.fireChannelRead(new Frame(
                            frame.callId(),
                            frame.type().toString(US_ASCII),
                            frame.body().array(),
                            frame.payload()));
                }
            } while (in.isReadable() && context.channel().isOpen());
        } finally {
            in.release();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        if (partial != null) {
            partial.payload().release();
            partial = null;
        }
    }

    private Partial begin() {
        int bodyBytes = prefix.readInt();
        int payloadBytes = prefix.readInt();
        long callId = prefix.readLong();
        int typeBytes = prefix.readUnsignedByte();
        prefix.clear();
        if (Integer.compareUnsigned(bodyBytes, Frame.MAX_BODY_BYTES) > 0
                || Integer.compareUnsigned(payloadBytes, Payloads.MAX_BYTES) > 0) {
            throw new QuernException(ErrorCode.REFUSED, "The peer sent a frame over the size limit.");
        }
        ByteBuf payload = payloadBytes == 0 ? Unpooled.EMPTY_BUFFER : Payloads.allocate(payloadBytes);
        return new Partial(callId, onHeap(typeBytes), onHeap(bodyBytes), payload);
    }

    private static ByteBuf onHeap(int bytes) {
        return Unpooled.wrappedBuffer(new byte[bytes]).clear();
    }

    private static boolean fill(ByteBuf target, ByteBuf in) {
        if (target.isWritable()) {
            target.writeBytes(in, Math.min(target.writableBytes(), in.readableBytes()));
        }
        return !target.isWritable();
    }
}
