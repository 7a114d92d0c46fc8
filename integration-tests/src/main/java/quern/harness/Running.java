package quern.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import quern.shell.cluster.Processes;

/** A process whose output is being gathered. Closing it kills it. */
public final class Running implements AutoCloseable {
    private final String command;
    private final Process process;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final List<Thread> readers;

    private Running(String command, Process process) {
        this.command = command;
        this.process = process;
        readers = List.of(gather(process.getInputStream(), out), gather(process.getErrorStream(), err));
    }

    public static Running start(List<?> command) {
        return start(new ProcessBuilder(command.stream().map(Object::toString).toList()));
    }

    public static Running start(ProcessBuilder builder) {
        try {
            return new Running(String.join(" ", builder.command()), builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Thread gather(InputStream from, OutputStream to) {
        return Thread.ofPlatform().daemon().start(() -> {
            try (from) {
                from.transferTo(to);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Only the first process must still be there; the others are children that may end at any time. */
    static void signal(String signal, List<ProcessHandle> processes) {
        List<Object> command =
                new ArrayList<>(List.of("bash", "-ec", "kill -s $0 $1; shift; kill -s $0 $@ || true", signal));
        processes.forEach(process -> command.add(process.pid()));
        start(command).finish().ok();
    }

    /** Sends it a signal, such as INT for Ctrl-C. */
    public void signal(String signal) {
        signal(signal, List.of(process.toHandle()));
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public OutputStream in() {
        return process.getOutputStream();
    }

    /** What it has written to standard error so far. */
    public String err() {
        return err.toString(UTF_8);
    }

    /** Ends its input, and waits for it to exit. */
    public Result finish() {
        try {
            in().close();
            return awaitExit();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for it to exit with its input still open. */
    public Result awaitExit() {
        try {
            int status = process.waitFor();
            for (Thread reader : readers) {
                reader.join();
            }
            return new Result(command, status, out.toByteArray(), err());
        } catch (InterruptedException e) {
            close();
            throw new AssertionError("Gave up on " + command + ", which had said:\n" + err(), e);
        }
    }

    @Override
    public void close() {
        Processes.kill(List.of(process.toHandle()));
    }
}
