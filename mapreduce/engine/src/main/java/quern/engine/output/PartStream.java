package quern.engine.output;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import quern.api.Counter;
import quern.common.error.QuernException;
import quern.engine.failure.TaskAbort;

/** A part of the output. A failure to store it is never the job's fault, and only the engine may finish it. */
public final class PartStream extends OutputStream {
    private final OutputStream stored;
    private final Counter bytes;

    public PartStream(OutputStream stored, Counter bytes) {
        this.stored = stored;
        this.bytes = bytes;
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] source, int offset, int length) {
        try {
            stored.write(source, offset, length);
        } catch (IOException | QuernException | UncheckedIOException e) {
            throw TaskAbort.environment(e);
        }
        bytes.add(length);
    }
}
