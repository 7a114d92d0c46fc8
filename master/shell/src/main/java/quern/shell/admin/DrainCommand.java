package quern.shell.admin;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import quern.common.cluster.OperatorProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Copy a node's chunks elsewhere, and return when it can be switched off.")
public final class DrainCommand implements Subcommand {
    @Mixin
    private NodeArgument node;

    @Override
    public void run(Session session) throws IOException {
        Migration.follow(session, new OperatorProtocol.Drain(node.name));
        session.console().message("Node " + node.name + " can be switched off.");
    }
}
