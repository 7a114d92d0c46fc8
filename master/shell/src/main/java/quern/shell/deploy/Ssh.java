package quern.shell.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;

/** The system's ssh, with the user's own configuration. */
record Ssh(Optional<String> user, String host) {
    private static final int OWN_FAILURE = 255;

    /** Many run at once, so none may ask a question; and a host that falls silent must not hang the command. */
    private static final List<String> OPTIONS = List.of(
            "-T", "-oBatchMode=yes", "-oConnectTimeout=20", "-oServerAliveInterval=10", "-oClearAllForwardings=yes");

    record Output(int status, String out, String err) {}

    /** The name that ssh would connect to, which for an alias is another. */
    static String realName(String host) {
        return run(List.of("ssh", "-G", "--", host), "", InputStream.nullInputStream())
                .out()
                .lines()
                .filter(line -> line.startsWith("hostname "))
                .map(line -> line.substring("hostname ".length()))
                .findFirst()
                .orElse(host);
    }

    /** The words as bash must be given them to take each as text. */
    static String quote(List<String> words) {
        return words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }

    /** Runs the script in bash, whatever the login shell is. Its last line can read the data from standard input. */
    Output bash(String script, InputStream data) {
        List<String> command = new ArrayList<>(List.of("ssh"));
        command.addAll(OPTIONS);
        user.ifPresent(name -> command.addAll(List.of("-l", name)));
        command.addAll(List.of("--", host, "bash -s"));
        Output output = run(command, script, data);
        if (output.status() == OWN_FAILURE) {
            throw new QuernException(ErrorCode.UNAVAILABLE, host + ": Cannot log in: " + output.err());
        }
        if (output.status() != 0) {
            throw new QuernException(ErrorCode.IO, host + ": " + output.err());
        }
        return output;
    }

    static Output run(List<String> command, String script, InputStream data) {
        Process process;
        try {
            process = new ProcessBuilder(command).start();
        } catch (IOException e) {
            throw new QuernException(ErrorCode.NOT_FOUND, "Cannot run " + command.getFirst() + ". Install it.", e);
        }
        try {
            Thread.ofPlatform().daemon().start(() -> feed(process, script, data));
            Future<String> out = gather(process.getInputStream());
            Future<String> err = gather(process.getErrorStream());
            int status = Futures.await(process.onExit()).exitValue();
            return new Output(status, Futures.await(out), Futures.await(err).strip());
        } finally {
            process.destroy();
        }
    }

    private static void feed(Process process, String script, InputStream data) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(script.getBytes(UTF_8));
            data.transferTo(in);
        } catch (IOException e) {
            // The other end has ended, or will for want of its input, and says why.
        }
    }

    private static Future<String> gather(InputStream stream) {
        FutureTask<String> text = new FutureTask<>(() -> new String(stream.readAllBytes(), UTF_8));
        Thread.ofPlatform().daemon().start(text);
        return text;
    }
}
