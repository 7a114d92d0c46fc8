package quern.shell.hadoop;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.ParameterException;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.shell.cli.Cli;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

/** Runs one of Quern's own commands on behalf of a Hadoop one. */
final class OwnCommand {
    private OwnCommand() {}

    static void run(Session session, Subcommand command, List<String> args) throws IOException {
        try {
            var _ = Cli.parser("hadoop", command).parseArgs(args.toArray(String[]::new));
        } catch (ParameterException e) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()),
                    e);
        }
        command.run(session);
    }
}
