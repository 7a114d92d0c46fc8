package quern.shell.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.cluster.Home;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.deploy.DeployedCluster;

@Command(description = "Stop the local cluster's processes. Its data stays.")
public final class ClusterStopCommand implements Subcommand {
    static final Duration GRACE = Duration.ofSeconds(5);

    @Parameters(
            paramLabel = "FILE",
            arity = "0..1",
            description = "Stop the cluster that was deployed from this file instead.")
    private @Nullable Path file;

    @Option(names = "--host", paramLabel = "HOST", description = "Stop only this host of the file.")
    private @Nullable String host;

    @Override
    public void run(Session session) throws IOException {
        if (file != null) {
            DeployedCluster.stop(session, file, Optional.ofNullable(host));
            return;
        }
        if (host != null) {
            throw new QuernException(ErrorCode.USAGE, "--host needs the cluster file that names the host.");
        }
        boolean stopped = Files.isDirectory(ClusterDirectory.in(session.home())) && stop(session.home());
        session.disconnect();
        session.console()
                .message(
                        stopped
                                ? "Stopped."
                                : "No local cluster is running for "
                                        + session.home().directory() + ".");
    }

    private static boolean stop(Home home) throws IOException {
        try (ClusterDirectory directory = new ClusterDirectory(home)) {
            List<ProcessHandle> running = directory.members().stream()
                    .flatMap(member -> member.process().stream())
                    .toList();
            Processes.stop(running, GRACE);
            return !running.isEmpty();
        }
    }
}
