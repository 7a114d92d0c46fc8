package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Converters;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Change how many copies of a file, or of a tree's files, are kept.",
            "Copies are made or dropped in the background."
        })
public final class ReplicateCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "PATH", description = "A file, a directory or a glob.")
    private String path;

    @Parameters(
            index = "1",
            paramLabel = "N",
            converter = Converters.Replicas.class,
            description = "The number of copies.")
    private int replicas;

    @Override
    public void run(Session session) throws IOException {
        for (FileStatus match : new StoreTree(session.master()).expand(List.of(path))) {
            session.master().call(new FileProtocol.SetReplicas(match.path(), replicas));
        }
    }
}
