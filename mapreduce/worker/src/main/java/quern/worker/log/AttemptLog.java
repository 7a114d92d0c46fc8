package quern.worker.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import quern.common.settings.Units;

/**
 * What one attempt prints, cut to its start and its end. The start goes straight to the file, so that it outlives a
 * crash. An attempt that prints nothing has no file.
 */
public final class AttemptLog extends OutputStream {
    static final int HEAD_BYTES = 192 << 10;
    static final int TAIL_BYTES = 64 << 10;

    private final Path path;
    private final Tail tail = new Tail(TAIL_BYTES);
    private @Nullable OutputStream file;
    private int headBytes;
    private boolean closed;

    public AttemptLog(Path path) {
        this.path = path;
    }

    @Override
    public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        if (closed) {
            return;
        }
        if (file == null) {
            Files.createDirectories(requireNonNull(path.getParent()));
            // Not a channel, which the interrupt that stops an attempt would close.
            file = new FileOutputStream(path.toFile());
        }
        int head = Math.min(length, HEAD_BYTES - headBytes);
        file.write(bytes, offset, head);
        headBytes += head;
        tail.write(bytes, offset + head, length - head);
    }

    @Override
    public synchronized void close() throws IOException {
        boolean wasClosed = closed;
        closed = true;
        if (file != null && !wasClosed) {
            try (OutputStream out = file) {
                if (tail.droppedBytes() > 0) {
                    out.write(("\n[" + Units.formatSize(tail.droppedBytes()) + " left out]\n").getBytes(UTF_8));
                }
                out.write(tail.toByteArray());
            }
        }
    }
}
