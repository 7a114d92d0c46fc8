package quern.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds stretches of bytes that every match of a regular expression must hold, so that most lines can be ruled out by a
 * plain search. It reads only the outermost alternatives, and gives up on whatever it is not sure of.
 */
final class RequiredText {
    private static final String OTHER_ESCAPES = "DsSwWbBhHvVAzZtnrfae";
    private static final String IGNORE_CASE = "(?i)";
    private static final int MAX_ALTERNATIVES = 16;
    private static final int MAX_REPEATS = 16;

    /** A class of printable ASCII, with no negation, escape or intersection. */
    private static final Pattern PLAIN_CLASS = Pattern.compile("\\[[ -~&&[^\\\\^&]]{1,100}]");

    /** A match of the alternative holds all its stretches, of which there is at least one. */
    record Alternative(List<List<ByteTest>> stretches) {}

    private final String regex;
    private final boolean ignoreCase;
    private final List<Alternative> alternatives = new ArrayList<>();
    private final List<List<ByteTest>> found = new ArrayList<>();
    private final List<ByteTest> current = new ArrayList<>();

    /** The end of the current stretch that a quantifier would apply to. */
    private List<ByteTest> atom = List.of();

    private int position;
    private int depth;

    private RequiredText(String regex) {
        this.regex = regex;
        this.ignoreCase = regex.startsWith(IGNORE_CASE);
        this.position = ignoreCase ? IGNORE_CASE.length() : 0;
    }

    /** The expression must be valid. */
    static Optional<List<Alternative>> of(String regex) {
        RequiredText reader = new RequiredText(regex);
        return reader.read() ? Optional.of(reader.alternatives) : Optional.empty();
    }

    private boolean read() {
        while (position < regex.length()) {
            int next = regex.codePointAt(position);
            position += Character.charCount(next);
            boolean understood = switch (next) {
                case '|' -> depth > 0 || endAlternative();
                case '(' -> {
                    depth++;
                    yield endStretch() && (!regex.startsWith("?", position) || regex.startsWith("?:", position));
                }
                case ')' -> {
                    depth--;
                    yield endStretch();
                }
                case '[' -> readClass();
                case '?', '*' -> repeat(0, false);
                case '+' -> repeat(1, false);
                case '{' -> readCount();
                case '.', '^', '$' -> endStretch();
                case '\\' -> readEscape();
                default -> addCharacter(next);
            };
            if (!understood) {
                return false;
            }
        }
        return endAlternative();
    }

    private boolean readCount() {
        int end = regex.indexOf('}', position);
        String count = regex.substring(position, Math.max(position, end));
        position = end + 1;
        if (!count.matches("\\d{1,9}(,\\d*)?")) {
            return false;
        }
        int least = Integer.parseInt(count.split(",", -1)[0]);
        return repeat(Math.min(least, MAX_REPEATS), least <= MAX_REPEATS && !count.contains(","));
    }

    private boolean repeat(int least, boolean exactly) {
        boolean quantifiedAgain = position < regex.length() && "?*+{".indexOf(regex.charAt(position)) >= 0;
        if (least == 0 || quantifiedAgain) {
            current.subList(current.size() - atom.size(), current.size()).clear();
            return endStretch();
        }
        List<ByteTest> repeated = atom;
        for (int i = 1; i < least; i++) {
            current.addAll(repeated);
        }
        // The last repeat also starts what follows.
        return exactly || (endStretch() && add(repeated));
    }

    private boolean readEscape() {
        char escaped = regex.charAt(position++);
        if (escaped < 0x80 && !Character.isLetterOrDigit(escaped)) {
            return addCharacter(escaped);
        }
        return escaped == 'd' ? addClass("[0-9]") : OTHER_ESCAPES.indexOf(escaped) >= 0 && endStretch();
    }

    /** Gives up on nested classes, and on a class that starts with its own closing bracket. */
    private boolean readClass() {
        int start = position - 1;
        if (regex.startsWith("]", position) || regex.startsWith("^]", position)) {
            return false;
        }
        for (char next; (next = regex.charAt(position++)) != ']'; ) {
            if (next == '[' || (next == '\\' && "Qc".indexOf(regex.charAt(position++)) >= 0)) {
                return false;
            }
        }
        String text = regex.substring(start, position);
        return PLAIN_CLASS.matcher(text).matches() ? addClass(text) : endStretch();
    }

    private boolean addClass(String text) {
        Pattern members = Pattern.compile(text);
        return addAscii(IntStream.range(0, 0x80)
                .filter(member -> members.matcher(Character.toString(member)).matches())
                .toArray());
    }

    private boolean addCharacter(int codePoint) {
        if (codePoint < 0x80) {
            return addAscii(codePoint);
        }
        byte[] bytes = Character.toString(codePoint).getBytes(UTF_8);
        List<ByteTest> tests = IntStream.range(0, bytes.length)
                .mapToObj(i -> ByteTest.of(bytes[i]))
                .toList();
        // The replacement character also matches bytes that are not valid UTF-8.
        return codePoint != 0xFFFD && (ignoreCase ? endStretch() : add(tests));
    }

    /** Adds one byte, which is any of these. */
    private boolean addAscii(int... members) {
        ByteTest test = ByteTest.of(members[0]);
        for (int member : members) {
            // K and S have a third case in Unicode: the Kelvin sign and the long s.
            if (ignoreCase && "kKsS".indexOf(member) >= 0) {
                return endStretch();
            }
            test = test.or(ByteTest.of(ignoreCase ? Character.toLowerCase(member) : member))
                    .or(ByteTest.of(ignoreCase ? Character.toUpperCase(member) : member));
        }
        return add(List.of(test));
    }

    private boolean add(List<ByteTest> tests) {
        if (depth == 0) {
            atom = tests;
            current.addAll(tests);
        }
        return true;
    }

    private boolean endStretch() {
        if (!current.isEmpty()) {
            found.add(List.copyOf(current));
            current.clear();
        }
        atom = List.of();
        return true;
    }

    private boolean endAlternative() {
        endStretch();
        boolean hasText = !found.isEmpty();
        alternatives.add(new Alternative(List.copyOf(found)));
        found.clear();
        return hasText && alternatives.size() <= MAX_ALTERNATIVES;
    }
}
