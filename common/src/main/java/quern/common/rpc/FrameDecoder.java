package quern.common.rpc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Cuts a connection's bytes into frames, copying each byte once. An oversized frame ends the connection. */
final class FrameDecoder extends ChannelInboundHandlerAdapter {
    private final ByteBuf prefix = Unpooled.buffer(Frame.PREFIX_BYTES, Frame.PREFIX_BYTES);
    private @Nullable Partial partial;

    private record Partial(long callId, ByteBuf type, ByteBuf body, ByteBuf payload) {}

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf in = (ByteBuf) message;
        try {
            while (in.isReadable() && context.channel().isOpen()) {
                if (partial == null && fill(prefix, in)) {
                    partial = begin(context.alloc());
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
            }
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

    private Partial begin(ByteBufAllocator allocator) {
        int bodyBytes = prefix.readInt();
        int payloadBytes = prefix.readInt();
        long callId = prefix.readLong();
        int typeBytes = prefix.readUnsignedByte();
        prefix.clear();
        if (Integer.compareUnsigned(bodyBytes, Frame.MAX_BODY_BYTES) > 0
                || Integer.compareUnsigned(payloadBytes, Network.MAX_PAYLOAD_BYTES) > 0) {
            throw new QuernException(ErrorCode.REFUSED, "The peer sent a frame over the size limit.");
        }
        ByteBuf payload =
                payloadBytes == 0 ? Unpooled.EMPTY_BUFFER : allocator.directBuffer(payloadBytes, payloadBytes);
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
