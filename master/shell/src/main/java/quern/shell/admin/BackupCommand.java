package quern.shell.admin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.cluster.Backups;
import quern.common.cluster.OperatorProtocol;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.Units;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Save the master's metadata to a local file.",
            "The file holds the cluster's secret, and only its owner can read it."
        })
public final class BackupCommand implements Subcommand {
    @Parameters(paramLabel = "FILE", description = "The file to make.")
    private Path file;

    @Option(
            names = {"-f", "--force"},
            description = "Replace the file if it exists.")
    private boolean force;

    @Override
    public void run(Session session) throws IOException {
        if (Files.exists(file) && !(force && Files.isRegularFile(file))) {
            throw new QuernException(
                    ErrorCode.ALREADY_EXISTS,
                    file + " already exists. Choose another name, or add --force to replace a file.");
        }
        OperatorProtocol.Backup backup = session.master().call(new OperatorProtocol.TakeBackup());
        Backups.download(session.master(), backup, file);
        session.console().message("Saved " + Units.formatSize(backup.size()) + " of metadata to " + file + ".");
    }
}
