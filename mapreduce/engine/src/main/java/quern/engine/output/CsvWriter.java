package quern.engine.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quern.api.BadInputException;
import quern.api.Bytes;
import quern.api.Row;

/** Writes CSV for spreadsheets, under a header that the first record gives. A field that has parts is still one cell. */
final class CsvWriter extends LineWriter {
    private static final String FORMULA_STARTS = "=+-@\t\r";

    /** Some spreadsheets cut at semicolons or tabs, and what follows one could then be a formula. */
    private static final String NEEDS_QUOTES = ",\"\r\n;\t";

    /** Such text starts like a formula, but a spreadsheet reads it as the number that it is. */
    private static final Pattern SIGNED_NUMBER = Pattern.compile("[+-](\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d++)?");

    private final StringBuilder digits = new StringBuilder();
    private final Matcher signedNumber = SIGNED_NUMBER.matcher(digits);
    private @Nullable List<String> header;
    private boolean cellIsBlank;

    CsvWriter(OutputStream out) {
        super(out);
    }

    @Override
    void appendLine(Object record) throws IOException {
        Row fields = fieldsOf(record, 0);
        if (header == null) {
            header = namesOf(fields);
            for (int i = 0; i < fields.size(); i++) {
                separate(i, ',');
                appendCell(fields.name(i), ' ', false);
            }
            text.appendByte('\n');
        }
        for (int i = 0; i < Math.max(fields.size(), header.size()); i++) {
            if (fields.size() != header.size() || !fields.name(i).equals(header.get(i))) {
                throw new BadInputException("A record with the fields " + namesOf(fields)
                        + " cannot be written under the CSV header " + header + ". Use --output-format jsonl.");
            }
            separate(i, ',');
            appendCell(fields.value(i), fields.separator(i), fields.size() == 1);
        }
    }

    private static List<String> namesOf(Row fields) {
        return IntStream.range(0, fields.size()).mapToObj(fields::name).toList();
    }

    private static boolean hasParts(@Nullable Object value) {
        return !(value instanceof Bytes)
                && (hasFields(value) || (value instanceof Iterable && !(value instanceof Path)));
    }

    /** An empty cell that is alone in its row gets quotes, or the row would read as no row at all. */
    private void appendCell(@Nullable Object value, char itemSeparator, boolean alone) throws IOException {
        cellIsBlank = true;
        if (hasParts(value)) {
            text.appendByte('"');
            appendParts(value, itemSeparator, 1);
            text.appendByte('"');
            return;
        }
        Bytes cell = spellInUtf8(value);
        if (value instanceof Number || isSignedNumber(cell)) {
            text.append(cell);
        } else if (needsQuotes(cell) || (alone && cell.isEmpty())) {
            text.appendByte('"');
            appendText(cell);
            text.appendByte('"');
        } else {
            appendText(cell);
        }
    }

    private void appendParts(@Nullable Object value, char itemSeparator, int depth) throws IOException {
        if (value == null || !hasParts(value)) {
            appendText(spellInUtf8(value));
        } else if (hasFields(value)) {
            Row fields = fieldsOf(value, depth);
            for (int i = 0; i < fields.size(); i++) {
                separateParts(i, ' ');
                appendParts(fields.value(i), fields.separator(i), depth + 1);
            }
        } else {
            long index = 0;
            for (Object item : (Iterable<?>) value) {
                separateParts(index++, itemSeparator);
                appendParts(item, ' ', depth + 1);
                flushIfFull();
            }
        }
    }

    private void separateParts(long index, char separator) {
        if (index > 0) {
            appendCharacter(separator);
        }
    }

    private void appendText(Bytes piece) {
        int at = 0;
        while (cellIsBlank && at < piece.length()) {
            appendCharacter(piece.byteAt(at++));
        }
        for (int quote; (quote = piece.indexOf('"', at)) >= 0; at = quote + 1) {
            text.append(piece.array(), piece.offset() + at, quote + 1 - at).appendByte('"');
        }
        text.append(piece.array(), piece.offset() + at, piece.length() - at);
    }

    private void appendCharacter(int character) {
        if (cellIsBlank && FORMULA_STARTS.indexOf(character) >= 0) {
            text.appendByte('\'');
        }
        cellIsBlank &= character == ' ';
        if (character == '"') {
            text.appendByte('"');
        }
        text.appendByte(character);
    }

    private static boolean needsQuotes(Bytes cell) {
        for (int i = 0; i < NEEDS_QUOTES.length(); i += 2) {
            if (cell.indexOfEither(NEEDS_QUOTES.charAt(i), NEEDS_QUOTES.charAt(i + 1), 0) >= 0) {
                return true;
            }
        }
        return false;
    }

    private boolean isSignedNumber(Bytes cell) {
        if (cell.isEmpty() || (cell.byteAt(0) != '-' && cell.byteAt(0) != '+')) {
            return false;
        }
        digits.setLength(0);
        for (int i = 0; i < cell.length(); i++) {
            digits.append((char) cell.byteAt(i));
        }
        return signedNumber.reset().matches();
    }
}
