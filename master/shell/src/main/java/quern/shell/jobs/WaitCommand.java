package quern.shell.jobs;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = {"Follow a job to its end.", "Exits with 1 unless it succeeded. Ctrl-C leaves the job running."})
public final class WaitCommand implements Subcommand {
    @Mixin
    private JobArgument job;

    @Option(names = "--json", description = "Print the job as JSON when it ends.")
    private boolean json;

    @Override
    public void run(Session session) throws IOException {
        new JobWatcher(session.jobs(), session.console(), json).follow(job.id);
    }
}
