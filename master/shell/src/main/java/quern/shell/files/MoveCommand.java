package quern.shell.files;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import quern.common.store.FileProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Move or rename, each source in one atomic step.")
public final class MoveCommand implements Subcommand {
    @Mixin
    private Renaming renaming;

    @Override
    public void run(Session session) throws IOException {
        renaming.apply(session.master(), FileProtocol.Move::new);
    }
}
