package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.shell.cli.Converters;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Print the first lines of what cat would print.")
public final class HeadCommand implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Files, directories or globs.")
    private List<String> paths;

    @Option(
            names = {"-n", "--lines"},
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "How many lines. The default is 10.")
    private int lines = 10;

    @Override
    public void run(Session session) throws IOException {
        Printer.printLines(session, paths, lines);
    }
}
