package quern.jobs;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.api.Job;

/** A job that {@code quern run} knows by name. Each option is a flag that becomes the parameter of the same name. */
public record BuiltInJob(String name, String summary, Class<? extends Job> type, List<Option> options) {
    /** An option without a label takes no value, and gives the parameter {@code true}. */
    public record Option(String name, @Nullable String label, String description, boolean required) {}

    private static final Option TOP = new Option("top", "N", "Keep only the N largest counts.", false);

    private static final Option SEPARATOR =
            new Option("separator", "CHAR", "What separates fields, or 'tab'. By default each header tells.", false);
    private static final Option NO_QUOTES = new Option("no-quotes", null, "Read quotes as plain text.", false);

    public static List<BuiltInJob> all() {
        return List.of(
                new BuiltInJob("wordcount", "Count each word.", WordCount.class, List.of(TOP)),
                new BuiltInJob(
                        "grep",
                        "Keep the lines that match a regular expression.",
                        Grep.class,
                        List.of(new Option("pattern", "REGEX", "What a line must hold.", true))),
                new BuiltInJob("sort", "Sort lines in byte order.", Sort.class, List.of()),
                new BuiltInJob(
                        "urlcount", "Count the requests for each URL in access logs.", UrlCount.class, List.of(TOP)),
                new BuiltInJob("reverselinks", "List the pages that link to each page.", ReverseLinks.class, List.of()),
                new BuiltInJob("index", "List the files that hold each word.", Index.class, List.of()),
                new BuiltInJob(
                        "termvector",
                        "List each host's most frequent words.",
                        TermVector.class,
                        List.of(new Option("top", "N", "How many words for each host; 10 by default.", false))),
                new BuiltInJob(
                        "count",
                        "Count each value in a column of CSV, TSV or JSON Lines.",
                        Count.class,
                        List.of(new Option("column", "NAME", "The column to count.", true), TOP, SEPARATOR, NO_QUOTES)),
                new BuiltInJob(
                        "join",
                        "Join two tables, LEFT and RIGHT, on a column of each.",
                        Join.class,
                        List.of(
                                new Option("on", "L=R", "The left and the right column, or the name of both.", true),
                                new Option("left", null, "Keep the left rows that match nothing.", false),
                                SEPARATOR,
                                NO_QUOTES)),
                new BuiltInJob(
                        "pagerank",
                        "Rank pages by the links between them.",
                        PageRank.class,
                        List.of(new Option("iterations", "N", "How many rounds; 10 by default.", false))));
    }
}
