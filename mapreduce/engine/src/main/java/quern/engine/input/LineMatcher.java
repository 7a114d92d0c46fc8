package quern.engine.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import org.safere.Pattern;
import org.safere.Utf8Input;
import quern.api.Bytes;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Tests lines against a regular expression, after searching their whole buffer for the rarest text that it needs. */
public final class LineMatcher {
    private static final int TRIAL_BYTES = 64 << 10;

    private final Pattern pattern;

    /** Each has one character for each of its UTF-8 bytes, as the buffer's text does. */
    private final List<String> literals;

    private String literal = "";
    private String buffer = "";
    private int nextCandidate;

    /** Fails as a usage error if the expression is malformed or cannot be matched in linear time. */
    public LineMatcher(String regex) {
        try {
            pattern = Pattern.compile(regex, Pattern.UNIX_LINES);
        } catch (PatternSyntaxException e) {
            throw new QuernException(
                    ErrorCode.USAGE, "The pattern '" + regex + "' is not valid: " + e.getDescription() + ".", e);
        }
        literals = RequiredLiterals.of(regex).stream()
                .map(text -> new String(text.getBytes(UTF_8), ISO_8859_1))
                .toList();
    }

    /** Takes the buffer that the next lines lie in. The copy into a string buys the JVM's vectorised search. */
    void look(Bytes window) {
        if (literals.isEmpty() || !window.charset().equals(UTF_8)) {
            return;
        }
        buffer = new String(window.array(), 0, window.length(), ISO_8859_1);
        nextCandidate = -1;
        if (literal.isEmpty()) {
            literal = Collections.min(
                    literals, Comparator.comparingInt(this::occurrences).thenComparing(text -> -text.length()));
        }
    }

    boolean matches(Bytes line) {
        if (!line.charset().equals(UTF_8)) {
            return pattern.matcher(line.toString()).find();
        }
        if (!literal.isEmpty()) {
            if (nextCandidate < line.offset()) {
                int found = buffer.indexOf(literal, line.offset());
                nextCandidate = found < 0 ? Integer.MAX_VALUE : found;
            }
            if (nextCandidate >= line.offset() + line.length()) {
                return false;
            }
        }
        return pattern.find(Utf8Input.trusted(line.array(), line.offset(), line.length()));
    }

    private int occurrences(String text) {
        int end = Math.min(buffer.length(), TRIAL_BYTES);
        int count = 0;
        for (int at = buffer.indexOf(text, 0, end); at >= 0; at = buffer.indexOf(text, at + 1, end)) {
            count++;
        }
        return count;
    }
}
