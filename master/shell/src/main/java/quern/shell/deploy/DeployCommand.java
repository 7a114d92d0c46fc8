package quern.shell.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Secret;
import quern.master.backup.BackupFile;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.shell.console.Words;

@Command(
        description = {
            "Install or upgrade a cluster over SSH, and make it the current one.",
            "Every host is checked first. Run again, it changes only what differs."
        })
public final class DeployCommand implements Subcommand {
    @Parameters(paramLabel = "FILE", description = "The cluster file, such as cluster.toml.")
    private Path path;

    @Option(names = "--dry-run", description = "Check the hosts and print the plan, but change nothing.")
    private boolean dryRun;

    @Option(
            names = "--from-backup",
            paramLabel = "FILE",
            description = "Restore this local backup into masters that have lost their metadata.")
    private @Nullable Path backup;

    @Option(
            names = "--wait",
            paramLabel = "TIME",
            description = "How long the cluster may take to be healthy after each step. The default is 5m.")
    private Duration patience = DeployedCluster.PATIENCE;

    @Override
    public void run(Session session) throws IOException {
        Console console = session.console();
        ClusterFile file = ClusterFile.read(path, Ssh::realName);
        if (backup != null && !(Files.isRegularFile(backup) && Files.isReadable(backup))) {
            throw new QuernException(ErrorCode.NOT_FOUND, backup + " is not a file that you can read.");
        }
        Optional<Secret> backupSecret = backup == null ? Optional.empty() : Optional.of(BackupFile.verify(backup));
        List<Survey> surveys = check(file, backupSecret, console);
        Secret secret =
                Guards.secretOf(surveys).map(Secret::of).or(() -> backupSecret).orElseGet(Secret::generate);
        session.home().checkOpenTo(secret);
        Release release = Release.ofThisCommand(console);
        Rollout rollout = new Rollout(surveys, release, Optional.ofNullable(backup), console, patience);
        if (dryRun) {
            rollout.describe().forEach(console::print);
            return;
        }
        Status status = rollout.run(secret);
        DeployedCluster.makeCurrent(session, file, secret, status);
    }

    private List<Survey> check(ClusterFile file, Optional<Secret> backupSecret, Console console) {
        List<Machine> machines = Machine.all(file);
        console.message("Checking " + Words.count(machines.size(), "host") + ".");
        Parallel<Survey> surveys = Parallel.run(machines, Machine::survey);
        List<String> problems = new ArrayList<>(surveys.failures());
        surveys.results().forEach(survey -> problems.addAll(survey.problems(Release.platform())));
        if (surveys.failures().isEmpty()) {
            problems.addAll(new Guards(file, surveys.results(), backupSecret).problems());
        }
        Parallel.failIfAny(problems, "Nothing was changed.");
        return surveys.results();
    }
}
