package quern.shell.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import quern.chunkserver.AddressCheck;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.worker.Node;

@Command(
        description = {
            "Run a node in the foreground, by default on port " + NodeCommand.PORT + ".",
            "It prints its id once it is ready. The secret is by default that of the current cluster."
        })
public final class NodeCommand implements Subcommand {
    static final int PORT = 7421;

    @Option(
            names = "--master",
            required = true,
            split = ",",
            paramLabel = "HOST[:PORT]",
            description = "Where the masters listen. The node learns of any that are left out.")
    private List<String> hosts;

    @Option(
            names = "--dir",
            required = true,
            arity = "1..*",
            paramLabel = "DIR",
            description = "Where chunks are kept: one directory for each disk.")
    private List<Path> directories;

    @Option(names = "--rack", paramLabel = "R", description = "The rack, or any group of nodes that may fail together.")
    private String rack = "rack1";

    @Mixin
    private ServerFlags flags;

    @Override
    public void define(CommandSpec spec) {
        spec.parser().allowOptionsAsOptionParameters(false); // The next option ends the list of directories.
    }

    @Override
    public void run(Session session) throws IOException {
        flags.openLog();
        Settings settings = flags.settings();
        Path secretFile = flags.secretFile().orElse(session.home().secretFile());
        if (!Files.exists(secretFile)) {
            throw new QuernException(
                    ErrorCode.NOT_FOUND,
                    secretFile
                            + " does not exist. Copy the master's secret to this machine, and name it with --secret-file.");
        }
        Network network = new Network(Secret.read(secretFile));
        Listener listener = flags.bind(network, PORT);
        List<Path> absolute = directories.stream().map(Path::toAbsolutePath).toList();
        List<Address> masters = MasterCommand.addresses(hosts);
        MasterClient master = MasterClient.patient(network, masters);
        Node node = Node.start(master, listener, flags.advertised(listener, masters), absolute, rack, settings);
        node.ready().thenRun(new AddressCheck(master, node.ref(), listener.address())::start);
        session.console().message("Node " + node.ref().id() + " listens on " + listener.address() + ".");
        node.ready().thenRun(() -> announce(node, session.console()));
        ServerFlags.serve(node, node.failure());
    }

    /** Whoever started the node may be waiting for this line. */
    private static void announce(Node node, Console console) {
        console.print(node.ref().id());
        console.flush();
    }
}
