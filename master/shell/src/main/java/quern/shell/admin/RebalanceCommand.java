package quern.shell.admin;

import java.io.IOException;
import picocli.CommandLine.Command;
import quern.common.cluster.OperatorProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Move chunks until the nodes are about equally full.")
public final class RebalanceCommand implements Subcommand {
    @Override
    public void run(Session session) throws IOException {
        Migration.follow(session, new OperatorProtocol.Rebalance());
        session.console().message("The nodes are balanced.");
    }
}
