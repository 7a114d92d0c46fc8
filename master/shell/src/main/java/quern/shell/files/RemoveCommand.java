package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Send files or trees to the trash.")
public final class RemoveCommand implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Files, directories or globs.")
    private List<String> paths;

    @Option(
            names = {"-r", "-R", "--recursive"},
            description = "Remove directories with all that they hold.")
    private boolean recursive;

    @Option(
            names = {"-f", "--force"},
            description = "Pass over a path that does not exist.")
    private boolean force;

    @Option(names = "--purge", description = "Delete for good, and free the space now.")
    private boolean purge;

    @Override
    public void run(Session session) throws IOException {
        StoreTree tree = new StoreTree(session.master());
        List<FileStatus> matches = force
                ? paths.stream().flatMap(pattern -> tree.glob(pattern).stream()).toList()
                : tree.expand(paths);
        for (FileStatus match : matches) {
            if (match.directory() && !recursive) {
                throw new QuernException(
                        ErrorCode.INVALID,
                        match.path() + " is a directory. Add -r to remove it with all that it holds.");
            }
        }
        for (FileStatus match : matches) {
            try {
                session.master().call(new FileProtocol.Remove(match.path(), recursive, purge));
            } catch (QuernException e) {
                // It was there a moment ago, so it went with an earlier match or at another's hands.
                if (e.code() != ErrorCode.NOT_FOUND) {
                    throw e;
                }
            }
        }
    }
}
