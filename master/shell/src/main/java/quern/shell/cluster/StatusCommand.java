package quern.shell.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;
import quern.common.settings.Units;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.shell.console.Table;
import quern.shell.console.Words;

@Command(description = "Show the masters, the nodes and the health of the chunks.")
public final class StatusCommand implements Subcommand {
    private static final Duration PAUSE = Duration.ofMillis(50);

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "Wait this long, such as 5m, for a leader and no missing chunk.")
    private @Nullable Duration wait;

    @Override
    public void run(Session session) throws IOException {
        ClusterStatus status = wait == null
                ? session.master().call(new ClusterStatus.GetStatus())
                : awaitHealth(session.master(), wait);
        if (json) {
            session.console().printJson(status);
        } else {
            print(status, session.console());
        }
        if (wait != null && !isHealthy(status)) {
            throw new QuernException(
                    ErrorCode.UNAVAILABLE,
                    "After " + Units.formatDuration(wait) + " the cluster still lacks "
                            + Words.count(status.chunks().missing(), "chunk")
                            + ". Start the nodes that are down; 'quern fsck' names the files.");
        }
    }

    /** The first healthy status, or the last before the time ran out. */
    private static ClusterStatus awaitHealth(MasterClient master, Duration wait) {
        long deadline = System.nanoTime() + wait.toNanos();
        while (true) {
            boolean last = System.nanoTime() - deadline >= 0;
            try {
                ClusterStatus status = Futures.await(master.sendOnce(new ClusterStatus.GetStatus()));
                if (last || isHealthy(status)) {
                    return status;
                }
            } catch (QuernException e) {
                if (last || e.code() != ErrorCode.UNAVAILABLE) {
                    throw e;
                }
            }
            Futures.backOff(PAUSE);
        }
    }

    private static boolean isHealthy(ClusterStatus status) {
        return status.masters().stream().anyMatch(ClusterStatus.Master::leader)
                && status.chunks().missing() == 0;
    }

    private static void printMasters(List<ClusterStatus.Master> masters, Console console) {
        Table table = new Table().alignRight(2).row("MASTER", "STATE", "PID", "WEB", "DIRECTORY");
        for (ClusterStatus.Master master : masters) {
            if (master.pid() == 0) {
                table.row(master.address(), "down", "", "", "");
            } else {
                String state = master.leader() ? "leader" : "follower";
                table.row(master.address(), state, master.pid(), Objects.toString(master.web(), ""), master.dir());
            }
        }
        table.printTo(console);
        console.print("");
    }

    private static void print(ClusterStatus status, Console console) {
        printMasters(status.masters(), console);
        ClusterStatus.Chunks chunks = status.chunks();
        console.print(Words.count(chunks.total(), "chunk") + ": " + Words.number(chunks.underReplicated())
                + " under-replicated, " + Words.number(chunks.missing()) + " missing\n");
        Table nodes = new Table().alignRight(4, 5).row("NODE", "ADDRESS", "RACK", "STATE", "PID", "FREE", "DIRECTORY");
        for (ClusterStatus.Node node : status.nodes()) {
            Object[] cells = {node.id(), node.address(), node.rack(), Words.of(node.state()), node.pid(), "", ""};
            if (node.dirs().isEmpty()) {
                nodes.row(cells);
            }
            for (ClusterStatus.Dir dir : node.dirs()) {
                cells[5] = dir.state() == ClusterStatus.DirState.ONLINE
                        ? Units.formatSize(dir.free())
                        : Words.of(dir.state());
                cells[6] = dir.path();
                nodes.row(cells);
                Arrays.fill(cells, "");
            }
        }
        nodes.printTo(console);
        status.warnings().forEach(warning -> console.print("\nWarning: " + warning));
    }
}
