package quern.engine.table;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import quern.api.TableFormat;

/** Tells a user which columns there are. */
final class ColumnNames {
    private static final int MAX_LISTED = 100;
    private static final int MAX_NAME_CHARS = 60;

    private ColumnNames() {}

    /** The first wanted column for which none of the names stands. */
    static Optional<String> missing(List<String> wanted, List<String> names) {
        BitSet matched = new BitSet();
        Arrays.stream(TableFormat.match(wanted, names))
                .filter(column -> column >= 0)
                .forEach(matched::set);
        return wanted.stream().skip(matched.nextClearBit(0)).findFirst();
    }

    /** The rest of a sentence about a table. */
    static String explainMissing(String column, List<String> names) {
        String loose = TableFormat.loosely(column);
        List<String> alike = names.stream()
                .filter(name -> TableFormat.loosely(name).equals(loose))
                .toList();
        return alike.size() > 1
                ? "has several columns that " + show(column) + " could mean: " + list(alike) + ". Spell it exactly."
                : "has no column " + show(column) + ". Its columns are " + list(names) + ".";
    }

    static String show(String name) {
        String start = name.length() > MAX_NAME_CHARS ? name.substring(0, MAX_NAME_CHARS) + "..." : name;
        return "'" + start.replaceAll("\\p{Cc}", " ") + "'";
    }

    private static String list(List<String> names) {
        return names.stream().limit(MAX_LISTED).map(ColumnNames::show).collect(Collectors.joining(", "))
                + (names.size() > MAX_LISTED ? " and more" : "");
    }
}
