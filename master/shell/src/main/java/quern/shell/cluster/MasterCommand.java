package quern.shell.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.rpc.Address;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.master.Master;
import quern.master.web.WebServer;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Run a master in the foreground, by default on port " + MasterCommand.PORT + ".",
            "Its secret is made at the first start, by default in DIR/secret. If there is no current cluster, this becomes it."
        })
public final class MasterCommand implements Subcommand {
    static final int PORT = 7420;

    @Option(names = "--dir", required = true, paramLabel = "DIR", description = "Where the metadata is kept.")
    private Path directory;

    @Option(
            names = "--from-backup",
            paramLabel = "FILE",
            description = "First restore this backup into DIR, which must hold no metadata.")
    private @Nullable Path backup;

    @Option(
            names = "--masters",
            paramLabel = "HOST[:PORT],...",
            split = ",",
            hideParamSyntax = true,
            description = "Be one of these three or more masters. Give each the same list and secret.")
    private List<String> masters = List.of();

    @Option(names = "--recover", description = "Take DIR out of a group that has lost its majority for good, and exit.")
    private boolean recover;

    @Mixin
    private ServerFlags flags;

    @Mixin
    private WebFlags webFlags;

    @Override
    public void run(Session session) throws IOException {
        if (recover) {
            Master.recover(directory);
            session.console()
                    .message(directory + " has left its group, and never starts with those masters again. Start it"
                            + " without --recover: alone, or with empty masters.");
            return;
        }
        flags.openLog();
        Settings settings = flags.settings();
        Path secretFile = flags.secretFile().orElse(ownSecretFile());
        DurableFiles.createDirectories(directory);
        if (backup != null) {
            restore(backup, secretFile);
        }
        List<Address> group = addresses(masters);
        Secret secret = Secret.readOrCreate(secretFile);
        Network network = new Network(secret);
        Listener listener = flags.bind(network, PORT);
        Address advertised = flags.advertised(listener, group);
        WebServer web = webFlags.bind(listener.address(), advertised, settings);
        String url = web.url();
        Master master = Master.start(network, directory, listener, new Master.Place(advertised, group, url), settings);
        web.serve(listener.address(), secret);
        if (!session.home().hasCluster()) {
            session.home().makeCurrent(group.isEmpty() ? List.of(advertised) : group, secret);
        }
        session.console()
                .message("The master listens on " + listener.address() + " and " + url + ". Its secret is in "
                        + secretFile + ".");
        ServerFlags.serve(
                () -> {
                    web.close();
                    master.close();
                },
                master.failure());
    }

    /** Masters as a command line names them, where the default port may be left out. */
    static List<Address> addresses(List<String> hosts) {
        return hosts.stream()
                .map(host -> ServerFlags.withPort(host.strip(), PORT))
                .toList();
    }

    /** Replaces no secret file but the master's own: another may be the only copy of another cluster's secret. */
    private void restore(Path file, Path secretFile) throws IOException {
        Secret restored = Master.restore(file, directory);
        if (!Files.exists(secretFile) || isOwn(secretFile)) {
            restored.write(secretFile);
        } else if (!Secret.read(secretFile).reveal().equals(restored.reveal())) {
            restored.write(ownSecretFile());
            throw new QuernException(
                    ErrorCode.INVALID,
                    "The backup is restored, but " + secretFile + " holds another secret than its nodes do."
                            + " Theirs is now in " + ownSecretFile()
                            + ": start the master without --from-backup and --secret-file.");
        }
    }

    private boolean isOwn(Path secretFile) throws IOException {
        return Files.exists(ownSecretFile()) && Files.isSameFile(secretFile, ownSecretFile());
    }

    private Path ownSecretFile() {
        return directory.resolve("secret");
    }
}
