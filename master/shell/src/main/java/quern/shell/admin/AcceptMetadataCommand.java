package quern.shell.admin;

import java.io.IOException;
import picocli.CommandLine.Command;
import quern.common.cluster.OperatorProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Let a master that was restored from a backup delete chunks again.",
            "The chunks of files that were written after the backup are then deleted for good."
        })
public final class AcceptMetadataCommand implements Subcommand {
    @Override
    public void run(Session session) throws IOException {
        boolean wasOnHold = session.master().call(new OperatorProtocol.AcceptMetadata());
        session.console()
                .message(
                        wasOnHold
                                ? "Chunks that this master does not know will now be deleted."
                                : "Deletions were not on hold.");
    }
}
