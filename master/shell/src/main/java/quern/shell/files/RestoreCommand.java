package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import quern.common.store.FileProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Bring back from the trash what was last removed from a path.")
public final class RestoreCommand implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Where it was.")
    private List<String> paths;

    @Override
    public void run(Session session) throws IOException {
        for (String path : paths) {
            session.master().call(new FileProtocol.Restore(path));
        }
    }
}
