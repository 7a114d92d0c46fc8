package quern.engine.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.Row;
import quern.engine.memory.Words;

/** Writes each record as a JSON object on a line of its own. */
final class JsonLinesWriter extends LineWriter {
    private static final int MAX_REMEMBERED_NAMES = 1024;

    /** How a string spells each byte, or null where the byte stands for itself. */
    private static final @Nullable String[] ESCAPES = new String[256];

    static {
        for (int control = 0; control < ' '; control++) {
            ESCAPES[control] = "\\u00" + HexFormat.of().toHexDigits((byte) control);
        }
        ESCAPES['\t'] = "\\t";
        ESCAPES['\n'] = "\\n";
        ESCAPES['\r'] = "\\r";
        ESCAPES['"'] = "\\\"";
        ESCAPES['\\'] = "\\\\";
    }

    private record Name(String text, Bytes spelled) {}

    /** The names of the last record, nested ones too, in order. The next record nearly always has the same. */
    private final List<Name> names = new ArrayList<>();

    private int namesUsed;

    JsonLinesWriter(OutputStream out) {
        super(out);
    }

    @Override
    void appendLine(Object record) throws IOException {
        namesUsed = 0;
        appendObject(record, 0);
    }

    private void appendObject(Object value, int depth) throws IOException {
        Row fields = value instanceof Map<?, ?> map ? entriesOf(map) : fieldsOf(value, depth);
        text.appendByte('{');
        for (int i = 0; i < fields.size(); i++) {
            separate(i, ',');
            appendName(fields.name(i));
            append(fields.value(i), depth + 1);
        }
        text.appendByte('}');
    }

    private static Row entriesOf(Map<?, ?> map) {
        Row entries = new Row();
        map.forEach((key, value) -> entries.add(String.valueOf(key), value));
        return entries;
    }

    private void appendName(String name) {
        int index = namesUsed;
        namesUsed = Math.min(index + 1, MAX_REMEMBERED_NAMES - 1);
        if (index < names.size() && names.get(index).text.equals(name)) {
            text.append(names.get(index).spelled);
            return;
        }
        int start = text.length();
        appendString(name);
        text.appendByte(':');
        Name spelled = new Name(name, text.view().slice(start).copy());
        if (index < names.size()) {
            names.set(index, spelled);
        } else {
            names.add(spelled);
        }
    }

    private void append(@Nullable Object value, int depth) throws IOException {
        if (value instanceof Bytes) {
            appendString(value);
        } else if (value == null) {
            text.append("null");
        } else if (value instanceof Row.Json || value instanceof Boolean || isJsonNumber(value)) {
            text.append(spell(value));
        } else if (hasFields(value) || value instanceof Map) {
            appendObject(value, depth);
        } else if (value instanceof Iterable<?> items && !(value instanceof Path)) {
            text.appendByte('[');
            long index = 0;
            for (Object item : items) {
                separate(index++, ',');
                append(item, depth + 1);
                flushIfFull();
            }
            text.appendByte(']');
        } else {
            appendString(value);
        }
    }

    /** JSON has no NaN or infinity, so those become strings. */
    private static boolean isJsonNumber(Object value) {
        return value instanceof Number number && Double.isFinite(number.doubleValue());
    }

    private void appendString(Object value) {
        if (value instanceof Bytes bytes && isPlain(bytes)) {
            text.appendByte('"').append(bytes).appendByte('"');
        } else {
            appendEscaped(spellInUtf8(value));
        }
    }

    /** Whether it is ASCII with no control character, quote or backslash. */
    private static boolean isPlain(Bytes string) {
        byte[] array = string.array();
        int end = string.offset() + string.length();
        long odd = 0;
        for (int at = string.offset(); at < end; at += Long.BYTES) {
            int count = Math.min(Long.BYTES, end - at);
            long word = Words.load(array, at, count);
            long found = word
                    | Words.zeroBytes(word & Words.repeat(~0x1F))
                    | Words.equalBytes(word, '"')
                    | Words.equalBytes(word, '\\');
            odd |= found << (Long.SIZE - Byte.SIZE * count);
        }
        return (odd & Words.repeat(0x80)) == 0;
    }

    private void appendEscaped(Bytes string) {
        byte[] array = string.array();
        int from = string.offset();
        int end = from + string.length();
        text.appendByte('"');
        for (int at = from; at < end; at++) {
            String escape = ESCAPES[array[at] & 0xFF];
            if (escape != null) {
                text.append(array, from, at - from).append(escape);
                from = at + 1;
            }
        }
        text.append(array, from, end - from).appendByte('"');
    }
}
