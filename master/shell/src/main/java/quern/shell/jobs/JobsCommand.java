package quern.shell.jobs;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import quern.common.job.JobStatus;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Table;
import quern.shell.console.Words;

@Command(description = "List running and recent jobs.")
public final class JobsCommand implements Subcommand {
    @Option(names = "--json", description = "Print JSON, without the attempts.")
    private boolean json;

    @Override
    public void run(Session session) throws IOException {
        List<JobStatus> jobs = session.jobs().list();
        if (json) {
            session.console()
                    .printJson(
                            jobs.stream().map(job -> JobJson.of(job, List.of())).toList());
        } else if (jobs.isEmpty()) {
            session.console().message("No job has run lately.");
        } else {
            Table table =
                    new Table().alignRight(3, 5).row("ID", "NAME", "STATE", "DONE", "SUBMITTED", "TIME", "OUTPUT");
            for (JobStatus job : jobs) {
                table.row(
                        job.id(),
                        job.name(),
                        Words.of(job.state()),
                        (int) (100 * job.fraction()) + "%",
                        Words.time(job.submittedMillis()),
                        Words.elapsed(job.millis()),
                        job.output());
            }
            table.printTo(session.console());
        }
    }
}
