package quern.shell.jobs;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Cancel a job.")
public final class KillCommand implements Subcommand {
    @Mixin
    private JobArgument job;

    @Override
    public void run(Session session) throws IOException {
        session.jobs().kill(job.id);
        session.console().message(JobText.headline(session.jobs().status(job.id)));
    }
}
