package quern.master.namespace;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Patterns as a Unix shell reads them: {@code *}, {@code ?}, {@code [a-z]}, {@code [!a-z]}, {@code {a,b}}, and a
 * backslash to escape. Matching takes at most the product of the two lengths, whatever the pattern.
 */
final class GlobPattern {
    private static final int MAX_CHARS = 16_384;
    private static final int MAX_ALTERNATIVES = 1024;

    private GlobPattern() {}

    /** The patterns without braces that this one stands for. */
    static List<String> alternatives(String pattern) {
        if (pattern.length() > MAX_CHARS) {
            throw StorePath.invalid(pattern, "is a pattern longer than " + MAX_CHARS + " characters");
        }
        List<String> plain = new ArrayList<>();
        Deque<String> pending = new ArrayDeque<>(List.of(pattern));
        while (!pending.isEmpty()) {
            String next = pending.pop();
            List<String> choices = expandOneGroup(next);
            if (choices.isEmpty()) {
                plain.add(next);
            }
            pending.addAll(choices);
            if (plain.size() + pending.size() > MAX_ALTERNATIVES) {
                throw StorePath.invalid(pattern, "has more than " + MAX_ALTERNATIVES + " alternatives");
            }
        }
        return plain;
    }

    /** Empty if the pattern has no pair of braces with a comma between them. */
    private static List<String> expandOneGroup(String pattern) {
        Deque<List<Integer>> openGroups = new ArrayDeque<>();
        List<Integer> outermost = List.of();
        int i = 0;
        while (i < pattern.length()) {
            char c = pattern.charAt(i);
            if (c == '{') {
                openGroups.push(new ArrayList<>(List.of(i)));
            } else if (c == ',' && !openGroups.isEmpty()) {
                openGroups.getFirst().add(i);
            } else if (c == '}' && !openGroups.isEmpty()) {
                List<Integer> marks = openGroups.pop();
                marks.add(i);
                outermost = marks.size() > 2 ? marks : outermost;
            }
            i += c == '\\' ? 2 : 1;
        }
        List<String> choices = new ArrayList<>();
        for (int mark = 1; mark < outermost.size() && choices.size() <= MAX_ALTERNATIVES; mark++) {
            choices.add(pattern.substring(0, outermost.getFirst())
                    + pattern.substring(outermost.get(mark - 1) + 1, outermost.get(mark))
                    + pattern.substring(outermost.getLast() + 1));
        }
        return choices;
    }

    /** What every name that matches begins with. */
    static String literalPrefix(String pattern) {
        int end = 0;
        while (end < pattern.length() && "*?[\\".indexOf(pattern.charAt(end)) < 0) {
            end++;
        }
        return pattern.substring(0, end);
    }

    /** Matches one name. A leading dot must be spelt out. */
    static boolean matches(String pattern, String name) {
        if (name.startsWith(".") && !pattern.startsWith(".") && !pattern.startsWith("\\.")) {
            return false;
        }
        int at = 0;
        int matched = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (matched < name.length()) {
            int next = at < pattern.length() ? matchOne(pattern, at, name.codePointAt(matched)) : -1;
            if (pattern.startsWith("*", at)) {
                afterStar = ++at;
                starEnd = matched;
            } else if (next >= 0) {
                at = next;
                matched = name.offsetByCodePoints(matched, 1);
            } else if (afterStar >= 0) {
                at = afterStar;
                starEnd = name.offsetByCodePoints(starEnd, 1);
                matched = starEnd;
            } else {
                return false;
            }
        }
        return pattern.substring(at).chars().allMatch(c -> c == '*');
    }

    /** Where the pattern goes on if its element at this place matches the character, or else -1. */
    private static int matchOne(String pattern, int at, int character) {
        char first = pattern.charAt(at);
        if (first == '?') {
            return at + 1;
        }
        if (first == '[') {
            boolean negated = pattern.startsWith("!", at + 1) || pattern.startsWith("^", at + 1);
            int start = at + (negated ? 2 : 1);
            int end = pattern.indexOf(']', start + 1);
            if (end >= 0) {
                return isIn(pattern.substring(start, end).codePoints().toArray(), character) != negated ? end + 1 : -1;
            }
        }
        int literal = first == '\\' && at + 1 < pattern.length() ? at + 1 : at;
        return pattern.codePointAt(literal) == character ? literal + Character.charCount(character) : -1;
    }

    private static boolean isIn(int[] set, int character) {
        int i = 0;
        while (i < set.length) {
            boolean range = i + 2 < set.length && set[i + 1] == '-';
            if (character >= set[i] && character <= set[range ? i + 2 : i]) {
                return true;
            }
            i += range ? 3 : 1;
        }
        return false;
    }
}
