package quern.shell.cli;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;
import quern.common.cluster.Build;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.settings.Units;
import quern.shell.console.Console;

/** Runs command lines, and turns whatever goes wrong into a message and an exit status. */
public final class Cli {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int WRONG_USAGE = 2;

    private static final Set<String> HELP = Set.of("help", "--help", "-h");

    private final Catalog catalog;
    private final Session session;

    public Cli(Catalog catalog, Session session) {
        this.catalog = catalog;
        this.session = session;
    }

    /** Runs one command and returns its exit status. */
    public int execute(List<String> args) {
        try {
            run(args);
            return DONE;
        } catch (IOException | RuntimeException e) {
            return report(e);
        }
    }

    /** Runs one command and throws its failure. */
    public void run(List<String> args) throws IOException {
        Console console = session.console();
        boolean wasQuiet = console.isQuiet();
        try (Closeable _ = console::flush) {
            if (args.getFirst().equals("--quiet") && args.size() > 1) {
                console.setQuiet(true);
                dispatch(args.subList(1, args.size()));
            } else {
                dispatch(args);
            }
        } finally {
            console.setQuiet(wasQuiet);
        }
    }

    /** Prints the failure and returns the exit status that it stands for. */
    public int report(Exception thrown) {
        if (thrown instanceof Exit exit) {
            return exit.status();
        }
        QuernException failure = QuernException.from(thrown);
        if (failure.getCause() instanceof IOException && failure.getMessage().equals("Broken pipe")) {
            return DONE; // Whoever reads our output has seen enough.
        }
        if (failure.code() == ErrorCode.INTERNAL) {
            LoggerFactory.getLogger(Cli.class).debug("The command failed", failure);
        }
        session.console().error(failure.getMessage() + session.nextStep(failure));
        return failure.code() == ErrorCode.USAGE ? WRONG_USAGE : FAILED;
    }

    private void dispatch(List<String> args) throws IOException {
        Console console = session.console();
        if (HELP.contains(args.getFirst()) && args.size() == 1) {
            catalog.printOverview(console);
            return;
        }
        if (args.equals(List.of("--version"))) {
            console.print("quern " + Build.version());
            return;
        }
        boolean help = HELP.contains(args.getFirst());
        List<String> line = help ? args.subList(1, args.size()) : args;
        Catalog.Entry entry = catalog.require(line);
        Subcommand command = entry.factory().get();
        CommandLine parser = parser(entry.name(), command);
        if (help
                || parse(parser, line.subList(entry.words().size(), line.size()))
                        .isUsageHelpRequested()) {
            console.print(parser.getUsageMessage(Ansi.OFF).stripTrailing());
            return;
        }
        if (parser.getParseResult().hasMatchedOption("--quiet")) {
            console.setQuiet(true);
        }
        command.run(session);
    }

    /** The command's parser, with the options that every command has. */
    public static CommandLine parser(String name, Subcommand command) {
        CommandSpec spec = CommandSpec.forAnnotatedObject(command).name("quern " + name);
        spec.parser().allowOptionsAsOptionParameters(true); // As in --pattern -foo.
        command.define(spec);
        spec.addOption(OptionSpec.builder("--quiet")
                .description("Show no progress or messages.")
                .build());
        spec.addOption(OptionSpec.builder("--help").usageHelp(true).hidden(true).build());
        spec.usageMessage()
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .width(100)
                .longOptionsMaxWidth(28);
        return new CommandLine(spec)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .registerConverter(Path.class, Path::of)
                .registerConverter(Address.class, Address::parse)
                .registerConverter(Duration.class, Units::parseDuration);
    }

    private static CommandLine.ParseResult parse(CommandLine parser, List<String> args) {
        try {
            return parser.parseArgs(args.toArray(String[]::new));
        } catch (ParameterException e) {
            throw new QuernException(ErrorCode.USAGE, explain(e) + " See '" + parser.getCommandName() + " --help'.");
        }
    }

    private static String explain(ParameterException failure) {
        List<String> unmatched = failure.getCommandLine().getUnmatchedArguments();
        if (failure instanceof UnmatchedArgumentException e) {
            unmatched = e.getUnmatched();
        }
        if (!unmatched.isEmpty()) {
            String typed = unmatched.getFirst();
            if (!typed.startsWith("-")) {
                return "'" + typed + "' is one argument too many.";
            }
            String flag = typed.split("=", 2)[0];
            Set<String> flags =
                    failure.getCommandLine().getCommandSpec().optionsMap().keySet();
            return "There is no option '" + flag + "'." + Suggestions.didYouMean(flag, flags);
        }
        if (failure.getCause() instanceof QuernException cause) {
            return (failure.getArgSpec() instanceof OptionSpec option ? option.longestName() + ": " : "")
                    + cause.getMessage();
        }
        return failure.getMessage() + ".";
    }
}
