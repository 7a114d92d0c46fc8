package quern.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * A view of bytes in an array. They compare unsigned, as {@code LC_ALL=C sort} orders them.
 *
 * <p>A view that a function is handed is <b>borrowed</b>, and so are its slices: the engine points it at the next record
 * once the function returns. To keep one, {@link #copy} it.
 */
public sealed class Bytes implements Comparable<Bytes> permits LentBytes {
    private static final byte[] NO_BYTES = {};
    private static final Bytes[] NO_SLICES = {};
    private static final int REUSED_SLICES = 16;
    private static final int PREVIEW_BYTES = 120;

    public static final Bytes EMPTY = of(NO_BYTES);

    private final Charset charset;
    private final boolean movable;
    private byte[] array = NO_BYTES;
    private int offset;
    private int length;

    // A movable view's slices end when it moves, so it hands the same objects out again.
    private Bytes[] slices = NO_SLICES;
    private int slicesInUse;

    Bytes(Charset charset, boolean movable) {
        this.charset = charset;
        this.movable = movable;
    }

    /** A view of the whole array, which is not copied. */
    public static Bytes of(byte[] array) {
        return new Bytes(UTF_8, false).place(array, 0, array.length);
    }

    /** The text in UTF-8. */
    public static Bytes of(String text) {
        return of(new BytesBuilder().append(text).view().toArray());
    }

    /** An empty view to {@link #moveTo move} from record to record, whose text is in the given encoding. */
    public static Bytes movable(Charset charset) {
        return new Bytes(charset, true);
    }

    /** Points a {@link #movable} view at other bytes, which ends the slices taken from it. */
    public final Bytes moveTo(byte[] newArray, int newOffset, int newLength) {
        if (!movable) {
            throw new IllegalStateException("Only a view made by Bytes.movable can move.");
        }
        return place(newArray, newOffset, newLength);
    }

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a barrier, and the array seldom changes.
    final Bytes place(byte[] newArray, int newOffset, int newLength) {
        if (array != newArray) {
            array = newArray;
        }
        offset = newOffset;
        length = newLength;
        slicesInUse = 0;
        return this;
    }

    /** The array behind the view. Do not change it. */
    public byte[] array() {
        return array;
    }

    /** Where the view starts in its {@link #array}. */
    public final int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    /** The encoding in which {@link #toString} reads it: for input, the job's {@code --encoding}. */
    public final Charset charset() {
        return charset;
    }

    public final boolean isEmpty() {
        return length() == 0;
    }

    public final byte byteAt(int index) {
        return array()[offset + Objects.checkIndex(index, length)];
    }

    /** A view of the bytes from {@code from} up to {@code to}, valid for as long as this one. */
    public final Bytes slice(int from, int to) {
        Objects.checkFromToIndex(from, to, length);
        return newSlice().place(array(), offset + from, to - from);
    }

    /** A view of the bytes from {@code from} on, valid for as long as this one. */
    public final Bytes slice(int from) {
        return slice(from, length);
    }

    Bytes newSlice() {
        if (slicesInUse < slices.length) {
            return slices[slicesInUse++];
        }
        Bytes slice = new Bytes(charset, movable);
        if (movable && slices.length < REUSED_SLICES) {
            slices = Arrays.copyOf(slices, ++slicesInUse);
            slices[slicesInUse - 1] = slice;
        }
        return slice;
    }

    /** Where a byte first occurs, or -1. */
    public final int indexOf(char value) {
        return indexOf(value, 0);
    }

    /** Where a byte first occurs at or after {@code from}, or -1. */
    public final int indexOf(char value, int from) {
        return indexOfEither(value, value, from);
    }

    /** Where either byte first occurs at or after {@code from}, or -1. */
    public final int indexOfEither(char one, char other, int from) {
        byte[] bytes = array();
        int end = offset + length;
        int found = Swar.indexOfEither(bytes, offset + Math.max(from, 0), end, one, other);
        return found < end ? found - offset : -1;
    }

    /** Where a field starts, counting from 0, or -1 if there are too few. Each separator ends a field. */
    public final int fieldStart(char separator, int index) {
        if (index <= 0) {
            return index == 0 ? 0 : -1;
        }
        byte[] bytes = array();
        long separators = Swar.repeat(separator);
        int end = offset + length;
        int toPass = index;
        for (int at = offset; at < end; at += Long.BYTES) {
            long found = Swar.equalMask(Swar.load(bytes, at), separators);
            if (Long.bitCount(found) >= toPass) {
                for (; toPass > 1; toPass--) {
                    found &= found - 1;
                }
                int position = at + Swar.first(found);
                return position < end ? position + 1 - offset : -1;
            }
            toPass -= Long.bitCount(found);
        }
        return -1;
    }

    /** The {@link #slice} from {@code from} up to the next separator, or to the end. */
    public final Bytes until(char separator, int from) {
        int end = indexOf(separator, from);
        return slice(from, end < 0 ? length : end);
    }

    /**
     * A field, counting from 0, as a {@link #slice}.
     *
     * @throws BadInputException if there are too few
     */
    public final Bytes field(char separator, int index) {
        int start = fieldStart(separator, index);
        if (start < 0) {
            throw new BadInputException("The record has fewer than " + (index + 1L) + " fields.");
        }
        return until(separator, start);
    }

    /** Lends the action each run of bytes between ASCII white space. */
    public void forEachWord(Consumer<Bytes> action) {
        byte[] bytes = array();
        Bytes word = newSlice();
        int end = offset + length;
        int start = -1;
        // Finding 64 bytes' edges at once leaves the processor no branch to guess for each word's length.
        for (int block = offset; block <= end; block += Long.SIZE) {
            long space = whiteSpaceBits(bytes, block, Math.min(Long.SIZE, end - block));
            for (long edges = space ^ (space << 1 | (start < 0 ? 1 : 0)); edges != 0; edges &= edges - 1) {
                int at = block + Long.numberOfTrailingZeros(edges);
                if (start < 0) {
                    start = at;
                } else {
                    action.accept(word.place(bytes, start, at - start));
                    start = -1;
                }
            }
        }
    }

    /** Whatever lies past {@code count} counts as white space. */
    private static long whiteSpaceBits(byte[] bytes, int from, int count) {
        long bits = count == Long.SIZE ? 0 : -1L << count;
        for (int i = 0; i < count; i += Long.BYTES) {
            bits |= Swar.whiteSpaceBits(Swar.load(bytes, from + i)) << i;
        }
        return bits;
    }

    /** The same bytes in an array of their own, to keep. */
    public final Bytes copy() {
        return new Bytes(charset, false).place(toArray(), 0, length);
    }

    public final byte[] toArray() {
        return Arrays.copyOfRange(array(), offset, offset + length);
    }

    /** The start of the text, for a message. It never fails. */
    public final String preview() {
        return new String(array(), offset, Math.min(length, PREVIEW_BYTES), charset)
                + (length > PREVIEW_BYTES ? "..." : "");
    }

    /**
     * The text.
     *
     * @throws BadInputException if the bytes are not valid in the view's {@link #charset}
     */
    @Override
    public final String toString() {
        return decode(charset);
    }

    final String decode(Charset encoding) {
        String text = new String(array(), offset, length, encoding);
        if (text.indexOf('\uFFFD') >= 0) {
            ByteBuffer bytes = ByteBuffer.wrap(array, offset, length);
            if (encoding.newDecoder()
                    .decode(bytes, CharBuffer.allocate(text.length()), true)
                    .isError()) {
                throw new BadInputException("The text is not valid " + encoding + " at byte "
                        + (bytes.position() - offset) + ". Name the input's encoding with --encoding.");
            }
        }
        return text;
    }

    @Override
    public final int compareTo(Bytes other) {
        return Arrays.compareUnsigned(
                array(), offset, offset + length, other.array(), other.offset, other.offset + other.length);
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof Bytes that
                && Arrays.equals(
                        array(), offset, offset + length, that.array(), that.offset, that.offset + that.length);
    }

    /** Depends on the bytes alone, so a {@link Partitioner} may use it. */
    @Override
    public final int hashCode() {
        byte[] bytes = array();
        int hash = 1;
        for (int i = offset; i < offset + length; i++) {
            hash = 31 * hash + bytes[i];
        }
        return hash;
    }
}
