package quern.shell.jobs;

import picocli.CommandLine.Parameters;

/** The job that a command acts on. */
final class JobArgument {
    @Parameters(paramLabel = "ID", description = "The job's id, as 'quern jobs' shows it.")
    String id;
}
