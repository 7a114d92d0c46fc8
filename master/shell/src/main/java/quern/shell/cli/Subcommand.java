package quern.shell.cli;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** One command. Picocli fills a new instance's annotated fields from the arguments, and then it runs, once. */
public interface Subcommand {
    /** Fails by throwing a {@link QuernException}, whose message is shown to the user. Ctrl-C interrupts the thread. */
    void run(Session session) throws IOException;

    /** Adds to what the annotations say, before the arguments are parsed. */
    default void define(CommandSpec spec) {}

    /** Words, other than flags and paths, that the shell may complete an argument to. */
    default List<String> keywords() {
        return List.of();
    }
}
