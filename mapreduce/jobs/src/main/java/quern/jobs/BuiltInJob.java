package quern.jobs;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.api.Job;

/** A job that {@code quern run} knows by name. Each option is a flag that becomes the parameter of the same name. */
public record BuiltInJob(String name, String summary, Class<? extends Job> type, List<Option> options) {
    /** An option without a label takes no value, and gives the parameter {@code true}. */
    public record Option(String name, @Nullable String label, String description, boolean required) {}

    private static final Option TOP = new Option("top", "N", "Keep only the N largest counts.", false);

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
                new BuiltInJob(
                        "reverselinks", "List the pages that link to each page.", ReverseLinks.class, List.of()));
    }
}
