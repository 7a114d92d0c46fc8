package quern.api;

import static java.util.Objects.requireNonNull;

/**
 * Several encoded values in a row, in a form that keeps their order. Each ends with the byte 0, so within it 0 is
 * written 1 1 and 1 is written 1 2.
 */
final class Parts {
    private static final char END = 0;
    private static final char ESCAPE = 1;

    private final Bytes bytes;
    private int position;

    Parts(Bytes bytes) {
        this.bytes = bytes;
    }

    static <T> void append(Codec<T> codec, T value, BytesBuilder out) {
        int start = out.length();
        codec.encode(requireNonNull(value, "A null cannot be encoded."), out);
        int escapes = 0;
        Bytes encoded = out.view();
        for (int at = encoded.indexOfEither(END, ESCAPE, start);
                at >= 0;
                at = encoded.indexOfEither(END, ESCAPE, at + 1)) {
            escapes++;
        }
        int from = out.length();
        for (int i = 0; i <= escapes; i++) {
            out.appendByte(END);
        }
        byte[] array = out.view().array();
        for (int to = from + escapes; to > from; ) {
            byte next = array[--from];
            if (next == END || next == ESCAPE) {
                array[--to] = (byte) (next + 1);
                next = ESCAPE;
            }
            array[--to] = next;
        }
    }

    static void invert(byte[] array, int from, int to) {
        for (int i = from; i < to; i++) {
            array[i] = (byte) ~array[i];
        }
    }

    boolean hasNext() {
        return position < bytes.length();
    }

    <T> T next(Codec<T> codec) {
        Bytes part = bytes.until(END, position);
        position += part.length() + 1;
        if (part.indexOf(ESCAPE) < 0) {
            return codec.decode(part);
        }
        BytesBuilder plain = new BytesBuilder(part.charset());
        for (int i = 0; i < part.length(); i++) {
            plain.appendByte(part.byteAt(i) == ESCAPE ? part.byteAt(++i) - 1 : part.byteAt(i));
        }
        return codec.decode(plain.view());
    }
}
