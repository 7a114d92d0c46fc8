package quern.engine.input;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.function.LongConsumer;
import quern.common.error.QuernException;
import quern.engine.failure.TaskAbort;

/** A file's stored bytes from a position on. A failure to read them is never the job's fault, nor its input's. */
final class StoredStream extends BlockInputStream {
    private final SeekableByteChannel file;
    private final LongConsumer onRead;
    private long position;

    /** The listener hears the position after each read. */
    StoredStream(SeekableByteChannel file, long position, LongConsumer onRead) {
        this.file = file;
        this.position = position;
        this.onRead = onRead;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        int count;
        try {
            count = file.position(position)
                    .read(ByteBuffer.wrap(target, offset, Math.min(length, LineReader.BUFFER_BYTES)));
        } catch (IOException | QuernException | UncheckedIOException e) {
            throw TaskAbort.environment(e);
        }
        position += Math.max(0, count);
        onRead.accept(position);
        return count;
    }
}
