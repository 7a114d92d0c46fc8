package quern.worker.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Objects;

/** Sends what a thread prints, and what the threads that it starts print, to its attempt's log. */
public final class PrintRouter extends OutputStream {
    private static final InheritableThreadLocal<OutputStream> LOG = new InheritableThreadLocal<>();

    private final OutputStream otherwise;

    private PrintRouter(OutputStream otherwise) {
        this.otherwise = otherwise;
    }

    /** Takes over standard output and error until the result is run. Threads with no attempt print as before. */
    public static Runnable install() {
        PrintStream out = System.out;
        PrintStream err = System.err;
        System.setOut(new PrintStream(new PrintRouter(out), true, UTF_8));
        System.setErr(new PrintStream(new PrintRouter(err), true, UTF_8));
        return () -> {
            System.setOut(out);
            System.setErr(err);
        };
    }

    public static void enter(OutputStream log) {
        LOG.set(log);
    }

    public static void leave() {
        LOG.remove();
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        Objects.requireNonNullElse(LOG.get(), otherwise).write(bytes, offset, length);
    }
}
