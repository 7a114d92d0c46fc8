package quern.common.rpc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/**
 * Both ends prove that they hold the secret before either parses a frame.
 *
 * <p>Each sends a greeting, {@code "QUERN" | uint8 version | 16 random bytes}, and then an HMAC of its role and the two
 * greetings. The random bytes stop replay, and the role stops a proof from being reflected to its sender.
 */
final class Handshake extends ByteToMessageDecoder {
    private static final byte[] MAGIC = "QUERN".getBytes(US_ASCII);
    private static final byte VERSION = 1;
    private static final int GREETING_BYTES = MAGIC.length + 1 + 16;
    private static final int PROOF_BYTES = 32;
    private static final int DEADLINE_SECONDS = 20;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Secret secret;
    private final boolean server;
    private final FrameDecoder decoder;
    private final CompletableFuture<Channel> outcome;
    private final byte[] greeting = new byte[GREETING_BYTES];
    private byte @Nullable [] peerGreeting;

    /** On success the outcome's dependents must add their handlers at once, since frames may follow the proof. */
    Handshake(Secret secret, boolean server, FrameDecoder decoder, CompletableFuture<Channel> outcome) {
        this.decoder = decoder;
        this.secret = secret;
        this.server = server;
        this.outcome = outcome;
        RANDOM.nextBytes(greeting);
        ByteBuffer.wrap(greeting).put(MAGIC).put(VERSION);
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        context.writeAndFlush(Unpooled.wrappedBuffer(greeting));
        Future<?> deadline = context.executor().schedule(() -> context.close(), DEADLINE_SECONDS, TimeUnit.SECONDS);
        outcome.whenComplete((_, _) -> deadline.cancel(false));
        context.channel().closeFuture().addListener(_ -> fail(context, ErrorCode.UNAVAILABLE, "it did not answer"));
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (outcome.isDone()) {
            in.skipBytes(in.readableBytes());
        } else if (peerGreeting == null) {
            if (in.readableBytes() >= GREETING_BYTES) {
                greeted(context, ByteBufUtil.getBytes(in.readSlice(GREETING_BYTES)));
            }
        } else if (in.readableBytes() >= PROOF_BYTES) {
            byte[] proof = ByteBufUtil.getBytes(in.readSlice(PROOF_BYTES));
            if (MessageDigest.isEqual(proof, proof(!server, peerGreeting, greeting))) {
                context.pipeline().addLast(decoder);
                outcome.complete(context.channel());
                context.pipeline().remove(this);
            } else {
                fail(context, ErrorCode.REFUSED, "it holds another cluster's secret");
            }
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(context, ErrorCode.UNAVAILABLE, String.valueOf(cause.getMessage()));
    }

    private void greeted(ChannelHandlerContext context, byte[] received) {
        if (!Arrays.equals(received, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            fail(context, ErrorCode.REFUSED, "it is not a Quern process");
        } else if (received[MAGIC.length] != VERSION) {
            fail(context, ErrorCode.REFUSED, "it runs an incompatible version of Quern");
        } else {
            peerGreeting = received;
            context.writeAndFlush(Unpooled.wrappedBuffer(proof(server, greeting, received)));
        }
    }

    private byte[] proof(boolean byServer, byte[] proverGreeting, byte[] verifierGreeting) {
        return secret.sign(new byte[] {(byte) (byServer ? 'S' : 'C')}, proverGreeting, verifierGreeting);
    }

    private void fail(ChannelHandlerContext context, ErrorCode code, String reason) {
        outcome.completeExceptionally(new QuernException(code, reason));
        context.close();
    }
}
