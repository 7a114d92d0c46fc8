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
import java.time.Duration;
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
 * <p>The client sends a greeting, {@code "QUERN" | uint8 protocol | 16 random bytes}. The server answers with its own
 * and a proof, and the client with its proof. A proof is an HMAC of the prover's role, the two greetings and, under
 * TLS, the server's certificate. The random bytes stop replay, the role stops a proof from being reflected to its
 * sender, and the certificate stops it from being carried into another session or into plain text.
 */
final class Handshake extends ByteToMessageDecoder {
    static final int GREETING_BYTES = 22;

    /** Raised only by a change that a running cluster cannot take one process at a time. */
    private static final byte PROTOCOL = 1;

    /** In the protocol's place, from a server that takes no plain text from this client. */
    private static final byte USE_TLS = 0;

    private static final byte[] MAGIC = "QUERN".getBytes(US_ASCII);
    private static final int PROOF_BYTES = 32;
    private static final String NOT_QUERN = "it is not a Quern master or node";
    private static final SecureRandom RANDOM = new SecureRandom();

    enum Role {
        CLIENT,
        SERVER
    }

    private final Secret secret;
    private final Tls tls;
    private final Role role;
    private final Duration patience;
    private final FrameDecoder decoder = new FrameDecoder();
    private final CompletableFuture<Done> outcome = new CompletableFuture<>();
    private final byte[] greeting = new byte[GREETING_BYTES];
    private byte @Nullable [] peerGreeting;

    Handshake(Secret secret, Tls tls, Role role, Duration patience) {
        this.secret = secret;
        this.tls = tls;
        this.role = role;
        this.patience = patience;
        RANDOM.nextBytes(greeting);
        ByteBuffer.wrap(greeting).put(MAGIC).put(PROTOCOL);
    }

    static ByteBuf demandForTls() {
        return Unpooled.wrappedBuffer(
                ByteBuffer.allocate(GREETING_BYTES).put(MAGIC).put(USE_TLS).array());
    }

    /** On success its dependents must add their handlers at once, since frames may follow the proof. */
    CompletableFuture<Done> outcome() {
        return outcome;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.channel().config().setRecvByteBufAllocator(decoder.receiveBuffers());
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        Future<?> deadline =
                context.executor().schedule(() -> context.close(), patience.toNanos(), TimeUnit.NANOSECONDS);
        outcome.whenComplete((_, _) -> deadline.cancel(false));
        if (role == Role.CLIENT) {
            greet(context, !Tls.isOnLoopback(context.channel()));
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(context, ErrorCode.UNAVAILABLE, "it did not answer");
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (Tls.isOn(context.channel()) && TlsEnd.isOtherProtocol(cause)) {
            fail(context, ErrorCode.REFUSED, NOT_QUERN);
        } else {
            fail(context, ErrorCode.UNAVAILABLE, String.valueOf(cause.getMessage()));
        }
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
            verify(context, peerGreeting, ByteBufUtil.getBytes(in.readSlice(PROOF_BYTES)));
        }
    }

    private void greet(ChannelHandlerContext context, boolean encrypted) {
        if (encrypted) {
            context.pipeline().addFirst(Tls.HANDLER, tls.client().newHandler(context.channel()));
        }
        context.writeAndFlush(Unpooled.wrappedBuffer(greeting));
    }

    private void greeted(ChannelHandlerContext context, byte[] received) {
        byte protocol = received[MAGIC.length];
        if (!Arrays.equals(received, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            fail(context, ErrorCode.REFUSED, NOT_QUERN);
        } else if (protocol == USE_TLS && role == Role.CLIENT && !Tls.isOn(context.channel())) {
            greet(context, true);
        } else if (protocol != PROTOCOL) {
            if (role == Role.SERVER) {
                context.writeAndFlush(Unpooled.wrappedBuffer(greeting));
            }
            fail(
                    context,
                    ErrorCode.REFUSED,
                    "it runs an incompatible version of Quern, with protocol " + Byte.toUnsignedInt(protocol)
                            + " where this one has " + PROTOCOL);
        } else {
            peerGreeting = received;
            if (role == Role.SERVER) {
                context.writeAndFlush(Unpooled.wrappedBuffer(greeting, proof(role, context.channel(), received)));
            }
        }
    }

    private void verify(ChannelHandlerContext context, byte[] peer, byte[] received) {
        Channel channel = context.channel();
        if (!MessageDigest.isEqual(received, proof(role == Role.CLIENT ? Role.SERVER : Role.CLIENT, channel, peer))) {
            String otherCause = Tls.isOn(channel) ? ", or something on the way intercepts TLS" : "";
            fail(context, ErrorCode.REFUSED, "it holds another cluster's secret" + otherCause);
            return;
        }
        if (role == Role.CLIENT) {
            context.writeAndFlush(Unpooled.wrappedBuffer(proof(role, channel, peer)));
        }
        context.pipeline().addLast(decoder);
        outcome.complete(Done.DONE);
        context.pipeline().remove(this);
    }

    private byte[] proof(Role prover, Channel channel, byte[] peer) {
        return secret.sign(
                new byte[] {(byte) (prover == Role.SERVER ? 'S' : 'C')},
                role == Role.CLIENT ? greeting : peer,
                role == Role.CLIENT ? peer : greeting,
                Tls.isOn(channel) ? TlsEnd.binding(channel) : new byte[0]);
    }

    private void fail(ChannelHandlerContext context, ErrorCode code, String reason) {
        outcome.completeExceptionally(new QuernException(code, reason));
        context.close();
    }
}
