package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import quern.common.settings.Units;
import quern.common.store.FileProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.shell.console.Table;
import quern.shell.console.Words;

@Command(description = "List what can be restored, newest first, or empty the trash.")
public final class TrashCommand implements Subcommand {
    @Option(names = "--empty", description = "Delete all of it for good.")
    private boolean empty;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run(Session session) throws IOException {
        Console console = session.console();
        if (empty) {
            FileProtocol.Usage purged = session.master().call(new FileProtocol.EmptyTrash());
            console.message(
                    "Deleted " + Words.count(purged.files(), "file") + ", " + Units.formatSize(purged.bytes()) + ".");
            return;
        }
        List<FileProtocol.Removed> removals = session.master().call(new FileProtocol.ListTrash());
        if (json) {
            console.printJson(removals);
        } else if (removals.isEmpty()) {
            console.message("The trash is empty.");
        } else {
            Table table = new Table().alignRight(1, 2).row("REMOVED", "FILES", "SIZE", "PATH");
            for (FileProtocol.Removed removed : removals) {
                table.row(
                        Words.time(removed.removedMillis()),
                        removed.usage().files(),
                        Units.formatSize(removed.usage().bytes()),
                        removed.path());
            }
            table.printTo(console);
        }
        if (removals.size() == FileProtocol.ListTrash.LIMIT) {
            console.message("Older removals are not listed, but can be restored too.");
        }
    }
}
