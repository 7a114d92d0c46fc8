package quern.shell.files;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.settings.Units;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Table;
import quern.shell.console.Words;

@Command(description = "List directories.")
public final class ListCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", description = "Files, directories or globs. The default is the root.")
    private List<String> paths = List.of("/");

    @Option(names = "-l", description = "Show replicas, size and time of change.")
    private boolean details;

    @Option(names = "-h", description = "Show sizes in KiB, MiB and so on.")
    private boolean humane;

    @Option(names = "-a", description = "Include names that start with a dot.")
    private boolean all;

    @Option(names = "-d", description = "List directories themselves, not what they hold.")
    private boolean themselves;

    @Option(
            names = {"-R", "-r"},
            description = "List all that lies below, by full path.")
    private boolean recursive;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run(Session session) throws IOException {
        StoreTree tree = new StoreTree(session.master());
        List<FileStatus> matches = tree.expand(paths);
        List<FileStatus> entries =
                matches.stream().flatMap(match -> entries(tree, match)).toList();
        if (json) {
            session.console().printJson(entries);
            return;
        }
        boolean bareNames = matches.size() == 1 && matches.getFirst().directory() && !themselves && !recursive;
        Table table = new Table().alignRight(1, 2);
        for (FileStatus entry : entries) {
            String name = bareNames ? StoreTree.name(entry.path()) : entry.path();
            if (!details) {
                table.row(name);
            } else if (entry.directory()) {
                table.row("d", "-", "-", Words.time(entry.modifiedMillis()), name);
            } else {
                table.row(
                        "-",
                        entry.replicas(),
                        humane ? Units.formatSize(entry.size()) : entry.size(),
                        Words.time(entry.modifiedMillis()),
                        name);
            }
        }
        table.printTo(session.console());
    }

    private Stream<FileStatus> entries(StoreTree tree, FileStatus match) {
        if (!match.directory() || themselves) {
            return Stream.of(match);
        }
        Predicate<String> shown = name -> all || !name.startsWith(".");
        return recursive
                ? tree.walk(match, shown).stream().skip(1)
                : tree.list(match.path()).stream().filter(entry -> shown.test(StoreTree.name(entry.path())));
    }
}
