package quern.common.rpc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.json.Json;
import tools.jackson.core.JacksonException;

/**
 * One message on the wire. Numbers are big-endian.
 *
 * <pre>
 * int32 body length | int32 payload length | int64 call id | uint8 type length | type | JSON body | payload
 * </pre>
 *
 * The type is a request's name, {@link #REPLY} or {@link #FAILURE}.
 */
record Frame(long callId, String type, byte[] body, ByteBuf payload) {
    static final String REPLY = "=";
    static final String FAILURE = "!";
    static final int PREFIX_BYTES = 17;
    static final int MAX_BODY_BYTES = 64 << 20;

    /** The body of a {@link #FAILURE}. */
    record Failure(String code, String message) {
        Failure(QuernException failure) {
            this(failure.code().name(), failure.getMessage());
        }

        /** A later version may have codes that this one lacks. Its message still says what went wrong. */
        QuernException toException() {
            ErrorCode known = Stream.of(ErrorCode.values())
                    .filter(candidate -> candidate.name().equals(code))
                    .findFirst()
                    .orElse(ErrorCode.INTERNAL);
            return new QuernException(known, message);
        }
    }

    /** Takes ownership of the payload, even when it throws. */
    static Frame of(long callId, String type, Object message, ByteBuf payload) {
        try {
            byte[] body = Json.MAPPER.writeValueAsBytes(message);
            if (body.length > MAX_BODY_BYTES || payload.readableBytes() > Payloads.MAX_BYTES) {
                throw new QuernException(
                        ErrorCode.INVALID, "A " + message.getClass().getSimpleName() + " is too large to send.");
            }
            return new Frame(callId, type, body, payload);
        } catch (RuntimeException e) {
            payload.release();
            throw e;
        }
    }

    /** The body. Fields that this version does not know are passed over. */
    <T> T read(Class<T> expected) {
        try {
            T message = Json.MAPPER.readValue(body, expected);
            if (message != null) {
                return message;
            }
            throw malformed(expected, "it is null");
        } catch (JacksonException e) {
            throw e.getCause() instanceof QuernException known ? known : malformed(expected, e.getOriginalMessage());
        }
    }

    private static QuernException malformed(Class<?> expected, String problem) {
        return new QuernException(
                ErrorCode.INVALID, "A " + expected.getSimpleName() + " is malformed: " + problem + ".");
    }

    /** Call on the channel's thread, so that no other frame comes between the two writes. */
    void writeTo(Channel channel) {
        ByteBuf head = channel.alloc()
                .ioBuffer(PREFIX_BYTES + type.length() + body.length)
                .writeInt(body.length)
                .writeInt(payload.readableBytes())
                .writeLong(callId)
                .writeByte(type.length());
        head.writeCharSequence(type, US_ASCII);
        channel.write(head.writeBytes(body), channel.voidPromise());
        if (payload.isReadable()) {
            // A slice has no room to spare, which TLS would fill with the next frame though the buffer may be shared.
            channel.write(payload.slice(), channel.voidPromise());
        } else {
            payload.release();
        }
    }
}
