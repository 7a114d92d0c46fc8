package quern.shell.jobs;

import java.io.IOException;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import quern.common.job.JobStatus;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.shell.console.Table;
import quern.shell.console.Words;

@Command(description = "Show a job's stages, counters and failure.")
public final class JobCommand implements Subcommand {
    @Mixin
    private JobArgument job;

    @Option(names = "--json", description = "Print JSON, with every attempt.")
    private boolean json;

    @Override
    public void run(Session session) throws IOException {
        Console console = session.console();
        JobStatus status = session.jobs().status(job.id);
        if (json) {
            console.printJson(JobJson.of(status, session.jobs().attempts(status.id())));
            return;
        }
        console.print(JobText.failure(status) + JobText.remarks(status));
        if (status.waitingFor() != null) {
            console.print("Waiting: " + status.waitingFor());
        }
        Table stages = new Table().alignRight(1, 2, 3).row("").row("STAGE", "TASKS", "RUNNING", "DONE");
        status.stages().forEach(stage -> stages.row(stage.name(), stage.tasks(), stage.running(), stage.done()));
        stages.printTo(console);
        Table counters = new Table().alignRight(1).row("").row("COUNTER", "VALUE");
        new TreeMap<>(status.counters()).forEach((name, value) -> counters.row(name, Words.number(value)));
        counters.printTo(console);
    }
}
