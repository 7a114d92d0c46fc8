package quern.engine.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import quern.api.Bytes;
import quern.engine.memory.Words;

/** Makes sure that bytes are text in UTF-8. For those that already are, it allocates nothing. */
public final class Utf8 {
    private static final long TOP_BITS = 0x8080808080808080L;

    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final CharBuffer discarded = CharBuffer.allocate(1024);
    private ByteBuffer wrapped = ByteBuffer.allocate(0);

    /**
     * The same text in UTF-8.
     *
     * @throws BadInputException if the bytes are not valid in their own encoding
     */
    public Bytes of(Bytes text) {
        return (text.charset().equals(UTF_8) ? isValid(text) : isAscii(text)) ? text : Bytes.of(text.toString());
    }

    private static boolean isAscii(Bytes text) {
        byte[] array = text.array();
        int end = text.offset() + text.length();
        long seen = 0;
        for (int at = text.offset(); at < end; at += Long.BYTES) {
            seen |= Words.load(array, at, Math.min(Long.BYTES, end - at));
        }
        return (seen & TOP_BITS) == 0;
    }

    /** Whether the bytes are UTF-8, whatever encoding the view claims. */
    public boolean isValid(Bytes text) {
        return isAscii(text) || decodes(text);
    }

    @SuppressWarnings({"ReferenceEquality", "ByteBufferBackingArray"}) // The wrapper serves until the array changes.
    private boolean decodes(Bytes text) {
        if (wrapped.array() != text.array()) {
            wrapped = ByteBuffer.wrap(text.array());
        }
        wrapped.limit(text.offset() + text.length()).position(text.offset());
        decoder.reset();
        CoderResult result;
        do {
            result = decoder.decode(wrapped, discarded.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }
}
