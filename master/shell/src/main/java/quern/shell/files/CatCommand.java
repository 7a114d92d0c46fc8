package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Print files.",
            "For a directory, its visible files in name order, which for a job's output is partition order."
        })
public final class CatCommand implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Files, directories or globs.")
    private List<String> paths;

    @Override
    public void run(Session session) throws IOException {
        Printer.printAll(session, paths);
    }
}
