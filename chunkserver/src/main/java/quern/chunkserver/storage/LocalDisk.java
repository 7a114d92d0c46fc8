package quern.chunkserver.storage;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import quern.common.io.DurableFiles;
import quern.common.store.ChunkProtocol;

/** The real file system. Bulk writes use direct I/O where it is allowed, which leaves little for their sync to do. */
public final class LocalDisk implements Disk {
    private static final OpenOption DIRECT = directOption();
    private static final ThreadLocal<ByteBuffer> ALIGNED = ThreadLocal.withInitial(() ->
            ByteBuffer.allocateDirect(ChunkProtocol.PIECE_BYTES + ALIGNMENT).alignedSlice(ALIGNMENT));

    private final Map<Path, Boolean> takesDirectWrites = new ConcurrentHashMap<>();

    @Override
    public Output create(Path file) throws IOException {
        return new CachedOutput(FileChannel.open(file, CREATE, WRITE, StandardOpenOption.TRUNCATE_EXISTING));
    }

    @Override
    public Output createBulk(Path file) throws IOException {
        return takesDirectWrites.computeIfAbsent(requireNonNull(file.getParent()), _ -> tryDirectWrite(file))
                ? openDirect(file)
                : create(file);
    }

    private static boolean tryDirectWrite(Path file) {
        try (Output output = openDirect(file)) {
            output.write(ByteBuffer.allocate(ALIGNMENT), 0);
            return true;
        } catch (IOException | UnsupportedOperationException refused) {
            return false;
        }
    }

    private static Output openDirect(Path file) throws IOException {
        return new DirectOutput(FileChannel.open(file, CREATE, WRITE, DIRECT));
    }

    /** The JDK exports this option, but naming it in source draws a warning that cannot be suppressed. */
    private static OpenOption directOption() {
        try {
            return (OpenOption) Class.forName("com.sun.nio.file.ExtendedOpenOption")
                    .getField("DIRECT")
                    .get(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This Java runtime lacks the module jdk.unsupported.", e);
        }
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void deleteIfExists(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    @Override
    public void sync(Path path) throws IOException {
        DurableFiles.sync(path);
    }

    private static class CachedOutput implements Output {
        final FileChannel channel;

        CachedOutput(FileChannel channel) {
            this.channel = channel;
        }

        @Override
        public void write(ByteBuffer bytes, long position) throws IOException {
            ByteBuffer rest = bytes.slice();
            while (rest.hasRemaining()) {
                channel.write(rest, position + rest.position());
            }
        }

        @Override
        public void sync() throws IOException {
            channel.force(false);
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    private static final class DirectOutput extends CachedOutput {
        DirectOutput(FileChannel channel) {
            super(channel);
        }

        @Override
        public void write(ByteBuffer bytes, long position) throws IOException {
            int padding = -bytes.remaining() & (ALIGNMENT - 1);
            if (padding == 0 && bytes.isDirect() && bytes.alignmentOffset(bytes.position(), ALIGNMENT) == 0) {
                super.write(bytes, position);
                return;
            }
            super.write(
                    ALIGNED.get()
                            .clear()
                            .put(bytes.slice())
                            .put(new byte[padding])
                            .flip(),
                    position);
            if (padding > 0) {
                channel.truncate(position + bytes.remaining());
            }
        }
    }
}
