package quern.shell.cli;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.shell.console.Console;
import quern.shell.console.Table;

/** The commands there are. Each is made only when it is called, since reading its annotations takes time. */
public final class Catalog {
    /** A name is one word, or two such as "cluster start". */
    public record Entry(String name, Supplier<Subcommand> factory) {
        public List<String> words() {
            return List.of(name.split(" "));
        }
    }

    public record Section(String title, List<Entry> entries) {}

    private final List<Section> sections;

    public Catalog(Section... sections) {
        this.sections = List.of(sections);
    }

    public List<Entry> entries() {
        return sections.stream().flatMap(section -> section.entries().stream()).toList();
    }

    /** The command with the longest name that the arguments start with. */
    public Optional<Entry> find(List<String> args) {
        return entries().stream()
                .filter(entry -> Collections.indexOfSubList(args, entry.words()) == 0)
                .max(Comparator.comparingInt(entry -> entry.name().length()));
    }

    Entry require(List<String> args) {
        return find(args).orElseThrow(() -> {
            List<String> names = entries().stream().map(Entry::name).toList();
            List<String> family = names.stream()
                    .filter(name -> name.startsWith(args.getFirst() + " "))
                    .toList();
            String typed = String.join(" ", args.subList(0, family.isEmpty() ? 1 : Math.min(2, args.size())));
            String hint = family.isEmpty()
                    ? Suggestions.didYouMean(typed, names) + " 'quern help' lists the commands."
                    : " Use '" + String.join("' or '", family) + "'.";
            return new QuernException(ErrorCode.USAGE, "There is no command '" + typed + "'." + hint);
        });
    }

    void printOverview(Console console) {
        Table table = new Table();
        for (Section section : sections) {
            table.row("").row(section.title());
            for (Entry entry : section.entries()) {
                Command command = entry.factory().get().getClass().getAnnotation(Command.class);
                table.row("  " + entry.name(), command.description()[0]);
            }
        }
        console.print("Usage: quern COMMAND [ARGUMENTS]");
        table.printTo(console);
        console.print("\n'quern COMMAND --help' explains a command. With no arguments, quern opens its shell.");
    }
}
