package quern.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;

/** A growing array of bytes, to clear and use again. */
public final class BytesBuilder {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 64;
    private static final int MAX_DECIMAL_BYTES = 20;

    private final Bytes view;
    private byte[] array = new byte[64];
    private int length;

    public BytesBuilder() {
        this(UTF_8);
    }

    /** The charset is the one that its {@link #view} reports. */
    public BytesBuilder(Charset charset) {
        view = Bytes.movable(charset);
    }

    public int length() {
        return length;
    }

    public BytesBuilder clear() {
        length = 0;
        view.moveTo(array, 0, 0);
        return this;
    }

    /** What has been built, valid until the builder next changes. */
    public Bytes view() {
        // Moving the view would end the slices taken from it.
        return view.length() == length ? view : view.moveTo(array, 0, length);
    }

    /** Appends the low eight bits. */
    public BytesBuilder appendByte(int value) {
        reserve(1);
        array[length++] = (byte) value;
        return this;
    }

    public BytesBuilder append(Bytes bytes) {
        return append(bytes.array(), bytes.offset(), bytes.length());
    }

    public BytesBuilder append(byte[] bytes, int offset, int count) {
        reserve(count);
        System.arraycopy(bytes, offset, array, length, count);
        length += count;
        return this;
    }

    /**
     * Appends the text in UTF-8.
     *
     * @throws IllegalArgumentException if it holds half of a surrogate pair, which UTF-8 cannot
     */
    public BytesBuilder append(CharSequence text) {
        int count = text.length();
        reserve(count);
        int seen = 0;
        for (int i = 0; i < count; i++) {
            char c = text.charAt(i);
            seen |= c;
            array[length + i] = (byte) c;
        }
        if (seen < 0x80) {
            length += count;
            return this;
        }
        try {
            ByteBuffer encoded =
                    UTF_8.newEncoder().encode(CharBuffer.wrap(text.toString().toCharArray()));
            return append(encoded.array(), encoded.arrayOffset(), encoded.limit());
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(
                    "A string holds half of a surrogate pair, so it is not valid Unicode.", e);
        }
    }

    /** Appends the number's decimal digits. */
    public BytesBuilder appendDecimal(long value) {
        if (value < 0) {
            return append(Long.toString(value));
        }
        reserve(MAX_DECIMAL_BYTES);
        int start = length++;
        for (long rest = value; rest >= 10; rest /= 10) {
            length++;
        }
        long rest = value;
        for (int i = length - 1; i >= start; i--, rest /= 10) {
            array[i] = (byte) ('0' + rest % 10);
        }
        return this;
    }

    private void reserve(int count) {
        if (count > array.length - length) {
            long needed = (long) length + count;
            if (needed > MAX_BYTES) {
                throw new IllegalArgumentException("A record cannot hold more than 2 GiB.");
            }
            array = Arrays.copyOf(array, (int) Math.min(MAX_BYTES, Math.max(needed, 2L * array.length)));
            view.moveTo(array, 0, 0);
        }
    }
}
