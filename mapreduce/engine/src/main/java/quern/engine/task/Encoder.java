package quern.engine.task;

import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.api.Numbers;

/** Encodes one value at a time into a reused buffer. Bytes need no encoding, so they are not even copied. */
final class Encoder<T> {
    private final Codec<T> codec;
    private final BytesBuilder buffer;

    Encoder(Codec<T> codec, Charset charset) {
        this.codec = codec;
        this.buffer = new BytesBuilder(charset);
    }

    Bytes encode(T value) {
        requireNonNull(value, "A null was emitted, and cannot be encoded.");
        if (codec == Codec.BYTES) {
            return (Bytes) value;
        }
        codec.encode(value, buffer.clear());
        return buffer.view();
    }

    /** For a codec of longs. The usual one needs no box. */
    @SuppressWarnings("unchecked")
    Bytes encodeLong(long value) {
        if (codec != Codec.LONG) {
            return encode((T) Long.valueOf(value));
        }
        Numbers.encodeLong(value, buffer.clear());
        return buffer.view();
    }
}
