package quern.shell.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.MasterClient;
import quern.common.rpc.Address;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Words;

@Command(description = "Make a running cluster the current one.")
public final class ConnectCommand implements Subcommand {
    @Parameters(
            paramLabel = "HOST[:PORT]",
            arity = "1",
            split = ",",
            description = "Where any of its masters listens, or several.")
    private List<String> hosts;

    @Option(
            names = "--secret-file",
            required = true,
            paramLabel = "FILE",
            description = "The file that holds its secret.")
    private Path secretFile;

    @Override
    public void run(Session session) throws IOException {
        Secret secret = Secret.read(secretFile);
        try (Network network = new Network(secret)) {
            MasterClient master = new MasterClient(network, MasterCommand.addresses(hosts));
            ClusterStatus status = master.call(new ClusterStatus.GetStatus());
            session.home().makeCurrent(master.masters(), secret);
            session.disconnect();
            session.console()
                    .message("Connected to " + Address.join(master.masters()) + ", a cluster of "
                            + Words.count(status.nodes().size(), "node") + ".");
        }
    }
}
