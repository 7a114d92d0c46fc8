package quern.shell.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.channels.ReadableByteChannel;
import java.util.concurrent.atomic.AtomicBoolean;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.json.Json;

/**
 * A command's standard streams: results go out, progress and messages go to the error stream. All text is made
 * {@link Printable}; only the bytes of files pass as they are.
 */
public final class Console {
    private final ReadableByteChannel in;
    private final OutputStream out;
    private final PrintStream err;
    private final boolean live;
    private final AtomicBoolean inputTaken = new AtomicBoolean();
    private volatile boolean quiet;

    /** {@code live} says that the error stream is a terminal, on which a line can be drawn again. */
    public Console(ReadableByteChannel in, OutputStream out, OutputStream err, boolean live) {
        this.in = in;
        this.out = new BufferedOutputStream(out);
        this.err = new PrintStream(err, true, UTF_8);
        this.live = live;
    }

    public static Console ofProcess() {
        return new Console(
                // Unlike System.in, a channel lets Ctrl-C end a read.
                new FileInputStream(FileDescriptor.in).getChannel(),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("quern.terminal.err"));
    }

    /** Hands standard input to its one reader. */
    public ReadableByteChannel takeInput() {
        if (inputTaken.getAndSet(true)) {
            throw new QuernException(ErrorCode.USAGE, "Standard input can be read only once, and is taken already.");
        }
        return in;
    }

    public OutputStream out() {
        return out;
    }

    public boolean isQuiet() {
        return quiet;
    }

    public void setQuiet(boolean quiet) {
        this.quiet = quiet;
    }

    /** Prints a result, and ends its line. */
    public void print(String text) {
        try {
            out.write((Printable.text(text) + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void printJson(Object value) {
        print(Json.MAPPER.writeValueAsString(value));
    }

    /** Tells the user something, unless they asked for quiet. */
    public void message(String text) {
        if (!quiet) {
            err.println(Printable.text(text));
        }
    }

    public void error(String text) {
        err.println("quern: " + Printable.text(text));
    }

    public ProgressLine progress() {
        return new ProgressLine(quiet ? new PrintStream(OutputStream.nullOutputStream(), false, UTF_8) : err, live);
    }
}
