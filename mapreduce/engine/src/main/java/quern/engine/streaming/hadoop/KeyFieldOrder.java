package quern.engine.streaming.hadoop;

import java.util.List;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.engine.memory.Words;
import quern.engine.streaming.Fields;

/**
 * Hadoop's KeyFieldBasedComparator as a codec, since the engine compares only bytes. Each part of the key is written so
 * that byte order is its order. The key itself and its length follow, which also settles ties.
 */
final class KeyFieldOrder implements Codec<Bytes> {
    private static final int MISSING = 0;
    private static final int NEGATIVE = 1;
    private static final int ZERO = 2;
    private static final int PRESENT = 3;
    private static final int END = 0;
    private static final int ESCAPE = 1;

    private final List<KeySpec> specs;
    private final Fields fields;

    KeyFieldOrder(List<KeySpec> specs, Fields fields) {
        this.specs = specs;
        this.fields = fields;
    }

    @Override
    public void encode(Bytes key, BytesBuilder out) {
        for (int i = 0; i < specs.size(); i++) {
            KeySpec spec = specs.get(i);
            int flip = spec.reversed() ? 0xFF : 0;
            int start = spec.start(key, fields);
            if (start < 0) {
                out.appendByte(MISSING ^ flip);
            } else if (spec.numeric()) {
                encodeNumber(key, start, spec.end(key, fields), flip, out);
            } else {
                encodeText(key, start, spec.end(key, fields), flip, out);
            }
        }
        encodeInt(key.length(), 0, out.append(key));
    }

    @Override
    public Bytes decode(Bytes encoded) {
        int end = encoded.length() - Integer.BYTES;
        return encoded.slice(end - Integer.reverseBytes(Words.getInt(encoded.array(), encoded.offset() + end)), end);
    }

    private static void encodeText(Bytes key, int start, int end, int flip, BytesBuilder out) {
        out.appendByte(PRESENT ^ flip);
        for (int i = start; i < end; i++) {
            int next = key.byteAt(i);
            if (next == END || next == ESCAPE) {
                out.appendByte(ESCAPE ^ flip);
                next++;
            }
            out.appendByte(next ^ flip);
        }
        out.appendByte(END ^ flip);
    }

    /** A number is {@code -?DIGITS(.DIGITS)?}, of any length, and ends at any other byte. No digits mean zero. */
    private static void encodeNumber(Bytes key, int start, int end, int flip, BytesBuilder out) {
        boolean negative = start < end && key.byteAt(start) == '-';
        int first = skip(key, negative ? start + 1 : start, end, '0');
        int point = skip(key, first, end, '9');
        int last = point < end && key.byteAt(point) == '.' ? skip(key, point + 1, end, '9') : point;
        while (last > point && (key.byteAt(last - 1) == '0' || key.byteAt(last - 1) == '.')) {
            last--;
        }
        if (first == last) {
            out.appendByte(ZERO ^ flip);
            return;
        }
        out.appendByte((negative ? NEGATIVE : PRESENT) ^ flip);
        int digitFlip = negative ? ~flip : flip;
        encodeInt(point - first, digitFlip, out);
        for (int i = first; i < last; i++) {
            out.appendByte(key.byteAt(i) ^ digitFlip);
        }
        out.appendByte(END ^ digitFlip);
    }

    private static int skip(Bytes key, int from, int end, char highestDigit) {
        int at = from;
        while (at < end && key.byteAt(at) >= '0' && key.byteAt(at) <= highestDigit) {
            at++;
        }
        return at;
    }

    private static void encodeInt(int value, int flip, BytesBuilder out) {
        for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            out.appendByte((value >> shift) ^ flip);
        }
    }
}
