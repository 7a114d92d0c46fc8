package quern.common.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;

/** Writes the few ASN.1 values that a certificate has. The JDK reads certificates, but offers no way to make one. */
final class Der {
    private static final int FIRST_FOUR_DIGIT_YEAR = 2050;

    private Der() {}

    static byte[] sequence(byte[]... members) {
        return value(0x30, members);
    }

    static byte[] set(byte[] member) {
        return value(0x31, member);
    }

    static byte[] yes() {
        return value(0x01, new byte[] {-1});
    }

    static byte[] integer(BigInteger number) {
        return value(0x02, number.toByteArray());
    }

    static byte[] bits(int unused, byte[] bytes) {
        return value(0x03, new byte[] {(byte) unused}, bytes);
    }

    static byte[] octets(byte[] bytes) {
        return value(0x04, bytes);
    }

    /** An object identifier, from its encoding in hexadecimal. */
    static byte[] identifier(String encoded) {
        return value(0x06, HexFormat.of().parseHex(encoded));
    }

    static byte[] text(String ascii) {
        return value(0x0c, ascii.getBytes(US_ASCII));
    }

    static byte[] time(Instant instant) {
        var utc = instant.atOffset(ZoneOffset.UTC);
        boolean early = utc.getYear() < FIRST_FOUR_DIGIT_YEAR;
        String text = utc.format(DateTimeFormatter.ofPattern((early ? "uu" : "uuuu") + "MMddHHmmss'Z'", Locale.ROOT));
        return value(early ? 0x17 : 0x18, text.getBytes(US_ASCII));
    }

    /** A whole value inside a numbered field. */
    static byte[] explicit(int field, byte[] value) {
        return value(0xa0 | field, value);
    }

    /** A value's contents under a field's number. */
    static byte[] implicit(int field, byte[] contents) {
        return value(0x80 | field, contents);
    }

    private static byte[] value(int tag, byte[]... parts) {
        ByteArrayOutputStream contents = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            contents.writeBytes(part);
        }
        int length = contents.size();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length < 0x80) {
            out.write(length);
        } else {
            int lengthBytes = Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
            out.write(0x80 | lengthBytes);
            for (int i = lengthBytes - 1; i >= 0; i--) {
                out.write(length >>> (i * Byte.SIZE));
            }
        }
        out.writeBytes(contents.toByteArray());
        return out.toByteArray();
    }
}
