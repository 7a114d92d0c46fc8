package quern.shell.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.shell.cli.Catalog;
import quern.shell.cli.Cli;
import quern.shell.cli.Interrupts;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Run commands on one connection, with history and completion.",
            "A script on standard input is run line by line, and stops at the first failure."
        })
public final class ShellCommand implements Subcommand {
    private static final Set<List<String>> EXITS = Set.of(List.of("exit"), List.of("quit"));
    private static final Set<String> PROCESSES = Set.of("shell", "master", "node");

    private final Catalog catalog;

    public ShellCommand(Catalog catalog) {
        this.catalog = catalog;
    }

    @Override
    public void run(Session session) throws IOException {
        if (Boolean.getBoolean("quern.terminal.in")) {
            converse(session);
        } else {
            runScript(session);
        }
    }

    private void converse(Session session) throws IOException {
        Cli cli = new Cli(catalog, session);
        var _ = session.console().takeInput(); // The prompt reads it, so no command may.
        try (Prompt prompt = new Prompt(catalog, session)) {
            session.console().message("Type 'help' for the commands. Tab completes, and Ctrl-D leaves.");
            for (String line = prompt.read(); line != null; line = prompt.read()) {
                Interrupts.deliverHere();
                try {
                    if (!perform(line, cli)) {
                        return;
                    }
                } catch (IOException | RuntimeException e) {
                    cli.report(e);
                }
                var _ = Thread.interrupted();
            }
        }
    }

    private void runScript(Session session) throws IOException {
        Cli cli = new Cli(catalog, session);
        // A reader straight on the channel would wait to fill its buffer, while the writer waits for a result.
        InputStream input = Channels.newInputStream(session.console().takeInput());
        BufferedReader script = new BufferedReader(new InputStreamReader(input, UTF_8));
        String line = script.readLine();
        if (line != null && line.startsWith("\uFEFF")) {
            line = line.substring(1);
        }
        while (line != null && perform(line, cli)) {
            line = script.readLine();
        }
    }

    /** Runs the line's command, if it has one, and says whether to go on. */
    private static boolean perform(String line, Cli cli) throws IOException {
        List<String> words = ShellWords.split(line);
        if (words.size() > 1 && words.getFirst().equals("quern")) {
            words = words.subList(1, words.size());
        }
        if (EXITS.contains(words)) {
            return false;
        }
        if (!words.isEmpty()) {
            if (PROCESSES.contains(words.getFirst())) {
                throw new QuernException(
                        ErrorCode.USAGE,
                        "'" + words.getFirst() + "' needs a process of its own. Run it outside the shell.");
            }
            cli.run(words);
        }
        return true;
    }
}
