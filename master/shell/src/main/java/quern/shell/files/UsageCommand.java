package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.settings.Units;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Printable;

@Command(description = {"Show how many bytes each path holds.", "Replicas are not counted, except in the JSON."})
public final class UsageCommand implements Subcommand {
    @Parameters(paramLabel = "PATH", description = "Files, directories or globs. The default is the root.")
    private List<String> paths = List.of("/");

    @Option(names = "-h", description = "Show sizes in KiB, MiB and so on.")
    private boolean humane;

    @Option(names = "--json", description = "Print a line of JSON for each path.")
    private boolean json;

    private record Line(String path, long files, long directories, long bytes, long replicatedBytes) {}

    @Override
    public void define(CommandSpec spec) {
        spec.addOption(OptionSpec.builder("-s")
                .description("One total for each path, as without it.")
                .build());
    }

    @Override
    public void run(Session session) throws IOException {
        for (FileStatus match : new StoreTree(session.master()).expand(paths)) {
            FileProtocol.Usage usage = session.master().call(new FileProtocol.MeasureUsage(match.path()));
            if (json) {
                session.console()
                        .printJson(new Line(
                                match.path(),
                                usage.files(),
                                usage.directories(),
                                usage.bytes(),
                                usage.replicatedBytes()));
            } else {
                session.console()
                        .print((humane ? Units.formatSize(usage.bytes()) : usage.bytes()) + "\t"
                                + Printable.name(match.path()));
            }
        }
    }
}
