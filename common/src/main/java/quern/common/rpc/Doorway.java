package quern.common.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/**
 * Tells from a new connection's first byte whether it speaks TLS, and lets plain text in only from loopback.
 *
 * <p>Any other peer that greets in plain text is told once to start again with TLS. That is how a client gets through
 * a tunnel or a forwarded port, which looks like loopback only from its end.
 */
final class Doorway extends ByteToMessageDecoder {
    private static final byte TLS_HANDSHAKE_RECORD = 22;

    private final Tls tls;
    private final boolean alwaysTls;
    private boolean told;

    Doorway(Tls tls, boolean alwaysTls) {
        this.tls = tls;
        this.alwaysTls = alwaysTls;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (in.getByte(in.readerIndex()) == TLS_HANDSHAKE_RECORD) {
            context.pipeline().replace(this, Tls.HANDLER, tls.server().newHandler(context.channel()));
        } else if (!alwaysTls && Tls.isOnLoopback(context.channel())) {
            context.pipeline().remove(this);
        } else if (told) {
            in.skipBytes(in.readableBytes());
            context.close();
        } else if (in.readableBytes() >= Handshake.GREETING_BYTES) {
            in.skipBytes(Handshake.GREETING_BYTES);
            told = true;
            context.writeAndFlush(Handshake.demandForTls());
        }
    }
}
