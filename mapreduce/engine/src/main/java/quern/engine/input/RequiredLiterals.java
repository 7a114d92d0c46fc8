package quern.engine.input;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds text that every match of a regular expression must hold, so that most lines can be ruled out by a plain search.
 * It reads only the outermost alternatives, and gives up on whatever it is not sure of.
 */
final class RequiredLiterals {
    private static final String CLASS_ESCAPES = "dDsSwWbBhHvVAzZtnrfae";
    private static final String IGNORE_CASE = "(?i)";
    private static final int MAX_ALTERNATIVES = 16;

    /** A match holds all the literals of one of the alternatives, each of which has some. */
    record Needs(List<List<String>> alternatives, boolean ignoreCase) {}

    private final String regex;
    private final boolean ignoreCase;
    private final List<List<String>> alternatives = new ArrayList<>();
    private final List<String> found = new ArrayList<>();
    private final StringBuilder current = new StringBuilder();
    private int position;

    private RequiredLiterals(String regex) {
        this.regex = regex;
        this.ignoreCase = regex.startsWith(IGNORE_CASE);
        this.position = ignoreCase ? IGNORE_CASE.length() : 0;
    }

    /** The expression must be valid. */
    static Optional<Needs> of(String regex) {
        RequiredLiterals reader = new RequiredLiterals(regex);
        return reader.read() ? Optional.of(new Needs(reader.alternatives, reader.ignoreCase)) : Optional.empty();
    }

    private boolean read() {
        int depth = 0;
        while (position < regex.length()) {
            int next = regex.codePointAt(position);
            position += Character.charCount(next);
            boolean understood = switch (next) {
                case '|' -> depth > 0 || endAlternative();
                case '(' -> {
                    depth++;
                    yield endLiteral() && (!regex.startsWith("?", position) || regex.startsWith("?:", position));
                }
                case ')' -> {
                    depth--;
                    yield endLiteral();
                }
                case '[' -> endLiteral() && skipClass();
                case '?', '*' -> dropOptional();
                case '{' -> {
                    position = regex.indexOf('}', position) + 1;
                    yield position > 0 && dropOptional();
                }
                case '+' -> isQuantified() ? dropOptional() : endLiteral();
                case '.', '^', '$' -> endLiteral();
                case '\\' -> readEscape(depth);
                default -> add(next, depth);
            };
            if (!understood) {
                return false;
            }
        }
        return endAlternative();
    }

    private boolean endAlternative() {
        endLiteral();
        alternatives.add(List.copyOf(found));
        found.clear();
        return !alternatives.getLast().isEmpty() && alternatives.size() <= MAX_ALTERNATIVES;
    }

    private boolean isQuantified() {
        return position < regex.length() && "?*+{".indexOf(regex.charAt(position)) >= 0;
    }

    private boolean readEscape(int depth) {
        char escaped = regex.charAt(position++);
        if (escaped < 0x80 && !Character.isLetterOrDigit(escaped)) {
            return add(escaped, depth);
        }
        return CLASS_ESCAPES.indexOf(escaped) >= 0 && endLiteral();
    }

    /** Gives up on nested classes, and on a class that starts with its own closing bracket. */
    private boolean skipClass() {
        if (regex.startsWith("]", position) || regex.startsWith("^]", position)) {
            return false;
        }
        while (true) {
            char next = regex.charAt(position++);
            if (next == ']' || next == '[') {
                return next == ']';
            }
            if (next == '\\' && "Qc".indexOf(regex.charAt(position++)) >= 0) {
                return false;
            }
        }
    }

    private boolean add(int codePoint, int depth) {
        // K and S have a third case in Unicode: the Kelvin sign and the long s.
        if (ignoreCase && (codePoint >= 0x80 || "kKsS".indexOf(codePoint) >= 0)) {
            endLiteral();
        } else if (depth == 0) {
            current.appendCodePoint(codePoint);
        }
        // The replacement character also matches bytes that are not valid UTF-8.
        return codePoint != 0xFFFD;
    }

    private boolean dropOptional() {
        if (!current.isEmpty()) {
            current.setLength(current.offsetByCodePoints(current.length(), -1));
        }
        return endLiteral();
    }

    private boolean endLiteral() {
        if (!current.isEmpty()) {
            found.add(current.toString());
            current.setLength(0);
        }
        return true;
    }
}
