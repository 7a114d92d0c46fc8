package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;
import quern.common.store.FileProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = "Make directories, with their parents.")
public final class MakeDirectoryCommand implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "One that exists already is no error.")
    private List<String> paths;

    @Override
    public void define(CommandSpec spec) {
        spec.addOption(OptionSpec.builder("-p")
                .description("Make parents, as without it.")
                .build());
    }

    @Override
    public void run(Session session) throws IOException {
        for (String path : paths) {
            session.master().call(new FileProtocol.MakeDirectory(path));
        }
    }
}
