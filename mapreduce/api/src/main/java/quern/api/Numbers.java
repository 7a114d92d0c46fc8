package quern.api;

/** The encodings of {@link Codec#LONG} and {@link Codec#DOUBLE}, for code that would rather not box. */
public final class Numbers {
    /** A first byte from here up to {@link #LARGE} is a small number itself; one outside gives sign and length. */
    private static final int SMALL = 8;

    private static final int LARGE = 248;

    private Numbers() {}

    /** One byte from 0 to 239, and at most nine. */
    public static void encodeLong(long value, BytesBuilder out) {
        if (value >= 0 && value < LARGE - SMALL) {
            out.appendByte((int) value + SMALL);
            return;
        }
        int bytes = Math.max(1, Long.BYTES - Long.numberOfLeadingZeros(value < 0 ? ~value : value) / Byte.SIZE);
        out.appendByte(value < 0 ? SMALL - bytes : LARGE - 1 + bytes);
        appendBigEndian(value, bytes, out);
    }

    public static long decodeLong(Bytes bytes) {
        int first = bytes.byteAt(0) & 0xFF;
        return bytes.length() == 1 ? first - SMALL : readBigEndian(bytes, 1, first < SMALL ? -1 : 0);
    }

    /** Always eight bytes. */
    public static void encodeDouble(double value, BytesBuilder out) {
        long bits = Double.doubleToLongBits(value);
        appendBigEndian(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE, Long.BYTES, out);
    }

    public static double decodeDouble(Bytes bytes) {
        long bits = readBigEndian(bytes, 0, 0);
        return Double.longBitsToDouble(bits < 0 ? bits ^ Long.MIN_VALUE : ~bits);
    }

    private static void appendBigEndian(long value, int bytes, BytesBuilder out) {
        for (int i = bytes - 1; i >= 0; i--) {
            out.appendByte((int) (value >> (Byte.SIZE * i)));
        }
    }

    private static long readBigEndian(Bytes bytes, int from, long highBits) {
        long value = highBits;
        for (int i = from; i < bytes.length(); i++) {
            value = value << Byte.SIZE | (bytes.byteAt(i) & 0xFF);
        }
        return value;
    }
}
