package quern.shell.repl;

import java.io.Closeable;
import java.io.IOException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import quern.shell.cli.Catalog;
import quern.shell.cli.Session;

/** Reads lines from a terminal, with editing, completion and a history that is kept in the home. */
final class Prompt implements Closeable {
    private final Terminal terminal;
    private final LineReader reader;

    Prompt(Catalog catalog, Session session) throws IOException {
        session.home().create();
        terminal = TerminalBuilder.builder().system(true).dumb(true).build();
        reader = LineReaderBuilder.builder()
                .terminal(terminal)
                .completer(new Completions(catalog, session))
                .variable(LineReader.HISTORY_FILE, session.home().directory().resolve("history"))
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.INSERT_TAB, false)
                .build();
    }

    /** The next line, or null after Ctrl-D. Ctrl-C gives an empty one. */
    @Nullable
    String read() {
        // The terminal took the signal when it opened, and a command has taken it since.
        terminal.handle(Terminal.Signal.INT, Terminal.SignalHandler.SIG_IGN);
        try {
            return reader.readLine("quern> ");
        } catch (UserInterruptException e) {
            return "";
        } catch (EndOfFileException e) {
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        terminal.close();
    }
}
