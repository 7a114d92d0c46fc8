package quern.common.store.client;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quern.common.store.Checksums;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Target;

/** One file of unknown size, which appears whole or not at all. It stays in memory until it proves not to be small. */
public final class NewFile implements AutoCloseable {
    private final Supplier<StoreWrite> writes;
    private final SmallWrites smallWrites;
    private final ByteArrayOutputStream start = new ByteArrayOutputStream();
    private OutputStream sink = start;
    private @Nullable StoreWrite write;
    private boolean ended;

    NewFile(Supplier<StoreWrite> writes, SmallWrites smallWrites) {
        this.writes = writes;
        this.smallWrites = smallWrites;
    }

    /** Closing the stream publishes nothing. */
    public OutputStream content() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                sinkFor(1).write(value);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                sinkFor(length).write(bytes, offset, length);
            }

            @Override
            public void close() {
                ended = true;
            }
        };
    }

    private OutputStream sinkFor(int bytes) throws IOException {
        if (ended) {
            throw new IOException("The stream is closed.");
        }
        if (write == null && bytes >= Checksums.BLOCK_BYTES - start.size()) {
            write = writes.get();
            sink = write.create("");
            start.writeTo(sink);
        }
        return sink;
    }

    public void publish(String path, Mode mode) throws IOException {
        ended = true;
        if (write == null) {
            smallWrites.write(new Target(path, mode), start.toByteArray());
        } else {
            write.publish(path, mode);
        }
    }

    @Override
    public void close() {
        ended = true;
        if (write != null) {
            write.close();
        }
    }
}
