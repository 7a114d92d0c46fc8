package quern.shell.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import quern.common.cluster.Home;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Stop the local cluster's processes. Its data stays.")
public final class ClusterStopCommand implements Subcommand {
    static final Duration GRACE = Duration.ofSeconds(5);

    @Override
    public void run(Session session) throws IOException {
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
