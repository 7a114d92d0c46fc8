package quern.bench.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import quern.shell.cluster.Processes;

/** A child process whose standard error goes to a log. Closing it kills it and its descendants. */
public final class Program implements AutoCloseable {
    private final Process process;
    private final Path log;

    public Program(ProcessBuilder builder, Path log) throws IOException {
        this.log = log;
        process = builder.redirectError(Redirect.appendTo(log.toFile())).start();
    }

    /** Runs a program to its end, which must be a success. */
    public static void run(ProcessBuilder builder, Path log, OutputStream out) throws IOException {
        try (Program program = new Program(builder, log)) {
            program.finish(out);
        }
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    public OutputStream in() {
        return process.getOutputStream();
    }

    /** Ends its input, and passes on its output until it exits. */
    public void finish(OutputStream out) throws IOException {
        in().close();
        byte[] block = new byte[1 << 16];
        InputStream from = process.getInputStream();
        for (int count = from.read(block); count >= 0; count = from.read(block)) {
            out.write(block, 0, count);
        }
        if (process.onExit().join().exitValue() != 0) {
            throw failure();
        }
    }

    /** Sends a line, and returns the line that it answers. */
    public String ask(String request) throws IOException {
        Writer writer = process.outputWriter(UTF_8);
        writer.write(request + "\n");
        writer.flush();
        String answer = process.inputReader(UTF_8).readLine();
        if (answer == null) {
            throw failure();
        }
        return answer;
    }

    /** Sends a peer's program words between tabs, and waits until it has done what they ask. */
    void perform(List<String> words) throws IOException {
        String answer = ask(String.join("\t", words));
        if (!answer.equals("done")) {
            throw new IOException("A peer answered '" + answer + "'. See " + log + ".");
        }
    }

    void requireAlive() throws IOException {
        if (!process.isAlive()) {
            throw failure();
        }
    }

    private IOException failure() {
        return new IOException("A program failed. See " + log + ".");
    }

    @Override
    public void close() {
        Processes.kill(Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList());
    }
}
