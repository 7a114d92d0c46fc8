package quern.common.rpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.buffer.UnpooledHeapByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.RecvByteBufAllocator;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/**
 * Cuts a connection's bytes into frames. An oversized frame ends the connection. The lengths in a prefix claim little
 * memory: a body grows as it arrives, and a payload gets its buffer with its first byte.
 */
final class FrameDecoder extends ChannelInboundHandlerAdapter {
    private static final int READS_PER_TURN = 4;
    private static final int FIRST_BYTES = 16 << 10;

    private final ByteBuf prefix = Unpooled.buffer(Frame.PREFIX_BYTES, Frame.PREFIX_BYTES);
    private @Nullable Partial partial;
    private @Nullable ByteBuf payloadRest;
    private boolean encrypted;

    /** A frame of which only the prefix is sure to have arrived. */
    private static final class Partial {
        final long callId;
        final ByteBuf type;
        final ByteBuf body;
        final int payloadBytes;
        ByteBuf payload = Unpooled.EMPTY_BUFFER;

        Partial(long callId, int typeBytes, int bodyBytes, int payloadBytes) {
            this.callId = callId;
            this.type = onHeap(typeBytes);
            this.body = onHeap(bodyBytes);
            this.payloadBytes = payloadBytes;
        }

        /** Takes what is its own from the buffer, and says whether it is whole. */
        boolean take(ByteBuf in) {
            if (!fill(type, in) || !fill(body, in)) {
                return false;
            }
            if (payload.capacity() < payloadBytes && in.isReadable()) {
                payload = Payloads.allocate(payloadBytes);
            }
            return fill(payload, in) && payload.readableBytes() == payloadBytes;
        }

        Frame toFrame() {
            byte[] json = ByteBufUtil.getBytes(body, 0, body.readableBytes(), false);
            return new Frame(callId, type.toString(ISO_8859_1), json, payload);
        }
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        encrypted = Tls.isOn(context.channel());
    }

    /** Has the socket read the rest of a plain payload straight into its place, which spares bulk bytes a copy. */
    @SuppressWarnings("deprecation") // Netty's channels still ask for the plain kind of handle.
    RecvByteBufAllocator receiveBuffers() {
        return new AdaptiveRecvByteBufAllocator(512, 4096, 64 << 10) {
            @Override
            public Handle newHandle() {
                return new DelegatingHandle(super.newHandle()) {
                    @Override
                    public ByteBuf allocate(ByteBufAllocator allocator) {
                        ByteBuf payload = partial == null || encrypted ? Unpooled.EMPTY_BUFFER : partial.payload;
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
                partial.payload.writerIndex(partial.payload.writerIndex() + in.readableBytes());
                in.clear();
            }
            do {
                if (partial == null && fill(prefix, in)) {
                    partial = begin();
                }
                Partial frame = partial;
                if (frame != null && frame.take(in)) {
                    partial = null;
                    context.fireChannelRead(frame.toFrame());
                }
            } while (in.isReadable() && context.channel().isOpen());
        } finally {
            in.release();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        if (partial != null) {
            partial.payload.release();
            partial = null;
        }
    }

    private Partial begin() {
        int bodyBytes = prefix.getInt(0);
        int payloadBytes = prefix.getInt(4);
        if (Integer.compareUnsigned(bodyBytes, Frame.MAX_BODY_BYTES) > 0
                || Integer.compareUnsigned(payloadBytes, Payloads.MAX_BYTES) > 0) {
            throw new QuernException(ErrorCode.REFUSED, "The peer sent a frame over the size limit.");
        }
        Partial begun = new Partial(prefix.getLong(8), prefix.getUnsignedByte(16), bodyBytes, payloadBytes);
        prefix.clear();
        return begun;
    }

    private static ByteBuf onHeap(int maxBytes) {
        return new UnpooledHeapByteBuf(UnpooledByteBufAllocator.DEFAULT, Math.min(maxBytes, FIRST_BYTES), maxBytes);
    }

    private static boolean fill(ByteBuf target, ByteBuf in) {
        int bytes = Math.min(target.maxWritableBytes(), in.readableBytes());
        if (bytes > 0) {
            target.writeBytes(in, bytes);
        }
        return target.maxWritableBytes() == 0;
    }
}
