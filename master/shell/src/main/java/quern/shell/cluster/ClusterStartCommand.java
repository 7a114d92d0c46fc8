package quern.shell.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.common.settings.WorkerSettings;
import quern.shell.cli.Converters;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Words;
import quern.shell.deploy.DeployedCluster;

@Command(
        description = {
            "Start a cluster of background processes on this machine.",
            "Run again, it starts those that are down, with their data and settings."
        })
public final class ClusterStartCommand implements Subcommand {
    private static final int DEFAULT_NODES = 3;
    private static final int MAX_NODES = 64;

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "Start the cluster that was deployed from this file instead.")
    private @Nullable Path file;

    @Option(
            names = "--nodes",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "How many nodes. The default is 3.")
    private @Nullable Integer nodes;

    @Option(
            names = "--racks",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "How many racks to deal them into. The default is 1.")
    private @Nullable Integer racks;

    @Option(
            names = "--masters",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "1 master, the default, or 3, of which any one may fail. A cluster of 1 can grow to 3.")
    private @Nullable Integer masters;

    @Option(
            names = "--disks",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "Data directories on each node. The default is 1.")
    private @Nullable Integer disks;

    @Option(
            names = "--slots",
            paramLabel = "N",
            converter = Converters.Positive.class,
            description = "Tasks that each node runs at once. The default is its share of the cores.")
    private @Nullable Integer slots;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "Change a setting.")
    private Map<String, String> overrides = new HashMap<>();

    @Override
    public void run(Session session) throws IOException {
        if (file != null) {
            if (!overrides.isEmpty()
                    || Stream.of(nodes, racks, masters, disks, slots).anyMatch(Objects::nonNull)) {
                throw new QuernException(
                        ErrorCode.USAGE, "The options are for a local cluster. Edit " + file + " and deploy it.");
            }
            DeployedCluster.start(session, file);
            return;
        }
        if (nodes != null && nodes > MAX_NODES) {
            throw new QuernException(ErrorCode.USAGE, "A local cluster has at most " + MAX_NODES + " nodes.");
        }
        if (masters != null && masters != 1 && masters != 3) {
            throw new QuernException(ErrorCode.USAGE, "A local cluster has 1 master or 3, not " + masters + ".");
        }
        Settings given = new Settings(overrides);
        if (slots != null) {
            given = given.with(WorkerSettings.SLOTS, slots.toString());
        }
        try (ClusterDirectory directory = new ClusterDirectory(session.home())) {
            Optional<Layout> saved = Layout.read(directory.layoutFile());
            boolean anyRuns = directory.members().stream()
                    .anyMatch(member -> member.process().isPresent());
            Layout layout = revise(saved.orElse(new Layout(PortPlan.NONE, 1, 1, Map.of())), given, anyRuns);
            Secret secret = Secret.readOrCreate(directory.secretFile());
            session.home().checkOpenTo(secret);
            if (saved.isPresent()
                    && saved.get().masters().size() < layout.masters().size()) {
                // It joins the new ones at its next start.
                Processes.stop(directory.members().getFirst().process().stream().toList(), ClusterStopCommand.GRACE);
            }
            layout.write(directory.layoutFile());
            Startup startup = new Startup(directory.members());
            session.disconnect();
            session.home().makeCurrent(layout.masters(), secret);
            int started = startup.awaitReady(session);
            if (anyRuns && !layout.hasOptionsOf(saved.orElseThrow())) {
                session.console()
                        .message("Processes that were running keep their old options until 'quern cluster stop'.");
            }
            session.console()
                    .message((started == 0 ? "Already running" : "Ready")
                            + (layout.masters().size() == 1 ? ": a master at " : ": masters at ")
                            + Address.join(layout.masters()) + " and "
                            + Words.count(layout.nodes(), "node") + ", with data and logs in "
                            + ClusterDirectory.in(session.home()) + ".");
        }
    }

    /** The layout with this command's options applied. A cluster that is down moves off ports that others have taken. */
    private Layout revise(Layout old, Settings given, boolean anyRuns) {
        int nodeCount = Objects.requireNonNullElse(nodes, old.nodes() == 0 ? DEFAULT_NODES : old.nodes());
        int diskCount = Objects.requireNonNullElse(disks, old.disks());
        if (nodeCount < old.nodes() || diskCount < old.disks()) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "The cluster in this home has " + Words.count(old.nodes(), "node") + " with "
                            + Words.count(old.disks(), "disk")
                            + " each, and leaving some out could lose data. Set QUERN_HOME to another directory for a smaller one.");
        }
        int masterCount =
                Objects.requireNonNullElse(masters, Math.max(1, old.masters().size()));
        if (masterCount < old.masters().size()) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "The cluster in this home has " + old.masters().size() + " masters, and cannot go back to one.");
        }
        PortPlan ports = (anyRuns ? old.ports() : old.ports().offTakenPorts()).grownTo(masterCount, nodeCount);
        Map<String, String> settings = new TreeMap<>(old.settings());
        settings.putAll(given.overrides());
        return new Layout(ports, Objects.requireNonNullElse(racks, old.racks()), diskCount, settings);
    }
}
