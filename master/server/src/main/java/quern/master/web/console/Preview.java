package quern.master.web.console;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import org.jspecify.annotations.Nullable;

/**
 * The start of a file, for looking at.
 *
 * @param bytes how many were read
 * @param text what they say, with a replacement character for each that makes no sense; null if they are not text
 */
record Preview(int bytes, @Nullable String text) {
    static final int MAX_BYTES = 64 << 10;

    /** Unless the bytes are the {@code whole} file, a character that they cut short is left out. */
    static Preview of(byte[] start, boolean whole) {
        char mark = start.length < 2 ? 0 : ByteBuffer.wrap(start).getChar();
        CharBuffer decoded = CharBuffer.allocate(start.length);
        (mark == 0xFEFF || mark == 0xFFFE ? UTF_16 : UTF_8)
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .decode(ByteBuffer.wrap(start), decoded, whole);

        String text = decoded.flip().toString().replaceFirst("^\uFEFF", "");
        return new Preview(start.length, text.contains("\0") ? null : text);
    }
}
