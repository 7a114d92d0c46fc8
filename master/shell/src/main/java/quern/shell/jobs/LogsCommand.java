package quern.shell.jobs;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import quern.common.job.AttemptInfo;
import quern.common.job.JobClient;
import quern.common.job.RunState;
import quern.common.job.TaskFailure;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.shell.console.Words;

@Command(description = "Print what a job's tasks printed.")
public final class LogsCommand implements Subcommand {
    @Mixin
    private JobArgument job;

    @Option(names = "--failed", description = "Only the attempts that failed, each with its cause.")
    private boolean failedOnly;

    @Override
    public void run(Session session) throws IOException {
        JobClient jobs = session.jobs();
        Console console = session.console();
        List<AttemptInfo> attempts = jobs.attempts(job.id).stream()
                .filter(attempt -> !failedOnly || attempt.state() == RunState.FAILED)
                .toList();
        // An attempt that failed without a word still has a cause to show.
        Set<AttemptInfo> silent = new LinkedHashSet<>(attempts);
        jobs.logs(attempts, (attempt, log) -> {
            silent.remove(attempt);
            print(console, attempt, log);
        });
        List<AttemptInfo> silentFailures =
                silent.stream().filter(attempt -> attempt.failure() != null).toList();
        silentFailures.forEach(attempt -> print(console, attempt, ""));
        if (silent.size() == attempts.size() && silentFailures.isEmpty()) {
            console.message(failedOnly ? "No attempt failed." : "The tasks printed nothing.");
        }
    }

    private static void print(Console console, AttemptInfo attempt, String log) {
        console.print("== Stage " + attempt.id().stage() + ", " + Words.of(attempt.kind()) + " "
                + attempt.id().task() + " on node " + attempt.node() + ": " + Words.of(attempt.state()));
        if (!log.isEmpty()) {
            console.print(log.stripTrailing());
        }
        TaskFailure failure = attempt.failure();
        if (failure != null && !log.contains(failure.message())) {
            console.print(JobText.cause(failure));
        }
    }
}
