package quern.engine.task;

import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;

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
}
