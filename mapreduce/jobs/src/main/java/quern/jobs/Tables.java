package quern.jobs;

import java.util.List;
import quern.api.Args;
import quern.api.Table;

/** The options that the jobs on tables share. */
final class Tables {
    private Tables() {}

    static Table of(List<String> paths, String column, Args args) {
        Table table = Table.of(paths, column);
        if (isSet("no-quotes", args)) {
            table = table.withoutQuoting();
        }
        String separator = args.params().get("separator");
        if (separator == null) {
            return table;
        }
        if (separator.equalsIgnoreCase("tab") || separator.equals("\\t")) {
            return table.separatedBy('\t');
        }
        if (separator.length() != 1) {
            throw new IllegalArgumentException("--separator takes one character or 'tab', not '" + separator + "'.");
        }
        return table.separatedBy(separator.charAt(0));
    }

    static boolean isSet(String flag, Args args) {
        return Boolean.parseBoolean(args.param(flag, "false"));
    }
}
