package quern.shell.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Futures;

/** How a local program ended. */
record Output(int status, String out, String err) {
    /** Runs it, with the text and then the data as its input. An interrupt ends it. */
    static Output of(List<String> command, String text, InputStream data) {
        Process process;
        try {
            process = new ProcessBuilder(command).start();
        } catch (IOException e) {
            throw new QuernException(ErrorCode.NOT_FOUND, "Cannot run " + command.getFirst() + ". Install it.", e);
        }
        try {
            Thread.ofPlatform().daemon().start(() -> feed(process, text, data));
            Future<String> out = gather(process.getInputStream());
            Future<String> err = gather(process.getErrorStream());
            int status = Futures.await(process.onExit()).exitValue();
            return new Output(status, Futures.await(out), Futures.await(err).strip());
        } finally {
            process.destroy();
        }
    }

    private static void feed(Process process, String text, InputStream data) {
        try (OutputStream in = process.getOutputStream()) {
            in.write(text.getBytes(UTF_8));
            data.transferTo(in);
        } catch (IOException e) {
            // The other end has ended, or will for want of its input, and says why.
        }
    }

    private static Future<String> gather(InputStream stream) {
        FutureTask<String> all = new FutureTask<>(() -> new String(stream.readAllBytes(), UTF_8));
        Thread.ofPlatform().daemon().start(all);
        return all;
    }
}
