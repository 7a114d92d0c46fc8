package quern.shell.admin;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import quern.common.cluster.OperatorProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Put a draining or drained node back into service.")
public final class UndrainCommand implements Subcommand {
    @Mixin
    private NodeArgument node;

    @Override
    public void run(Session session) throws IOException {
        session.master().call(new OperatorProtocol.Undrain(node.name));
    }
}
