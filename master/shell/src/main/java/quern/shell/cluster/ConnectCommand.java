package quern.shell.cluster;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.cluster.ClusterStatus;
import quern.common.rpc.Address;
import quern.common.rpc.MasterClient;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Words;

@Command(description = "Make a running cluster the current one.")
public final class ConnectCommand implements Subcommand {
    @Parameters(paramLabel = "HOST:PORT", description = "Where its master listens.")
    private Address address;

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
            ClusterStatus status = new MasterClient(network, address).call(new ClusterStatus.GetStatus());
            session.home().makeCurrent(address, secret);
            session.disconnect();
            session.console()
                    .message("Connected to " + address + ", a cluster of "
                            + Words.count(status.nodes().size(), "node") + ".");
        }
    }
}
