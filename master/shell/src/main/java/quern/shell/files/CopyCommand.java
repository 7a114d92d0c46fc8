package quern.shell.files;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import quern.common.store.FileProtocol;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Copy files or trees within the store, at once.",
            "A copy shares its source's chunks, so it takes no space and serves as a snapshot."
        })
public final class CopyCommand implements Subcommand {
    @Mixin
    private Renaming renaming;

    @Override
    public void define(CommandSpec spec) {
        spec.addOption(OptionSpec.builder("-r", "-R")
                .description("Copy whole trees, as without it.")
                .build());
    }

    @Override
    public void run(Session session) throws IOException {
        renaming.apply(session.master(), FileProtocol.Copy::new);
    }
}
