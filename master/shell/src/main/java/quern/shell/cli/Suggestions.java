package quern.shell.cli;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Guesses what a mistyped name was meant to be. */
public final class Suggestions {
    private static final int MAX_EDITS = 2;

    private Suggestions() {}

    /** A sentence, with a space before it, that offers the nearest name; empty if none is near. */
    public static String didYouMean(String typed, Collection<String> names) {
        String lower = typed.toLowerCase(Locale.ROOT);
        return names.stream()
                .filter(name -> isNear(lower, name))
                .min(Comparator.comparingInt(name -> edits(lower, name)))
                .map(name -> " Did you mean '" + name + "'?")
                .orElse("");
    }

    private static boolean isNear(String typed, String name) {
        int letters = typed.replace("-", "").length();
        return (letters >= 3 && name.startsWith(typed)) || edits(typed, name) <= Math.min(MAX_EDITS, letters / 2);
    }

    /** How many letters must be added, dropped, changed or swapped with a neighbour. */
    private static int edits(String from, String to) {
        int[][] cost = new int[from.length() + 1][to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            for (int j = 0; j <= to.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int change = cost[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(change, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1
                        && j > 1
                        && from.charAt(i - 1) == to.charAt(j - 2)
                        && from.charAt(i - 2) == to.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[from.length()][to.length()];
    }
}
