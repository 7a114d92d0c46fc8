package quern.common.store.client;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Payloads;
import quern.common.store.Chunk;
import quern.common.store.LocatedChunk;

/** A stored file, open for reading. It returns the bytes that were written, or fails with the file's name. */
final class StoreChannel implements SeekableByteChannel {
    /** Small enough to stay in the processor's cache from its read, through its checksum, to its write. */
    private static final int LOCAL_STEP_BYTES = 512 << 10;

    private final ReplicaChooser replicas;
    private final LocalReplicas localReplicas;
    private final ReadAhead remote;
    private @Nullable LocalReader local;

    /** A chunk whose file could not be read. Its node is asked for it instead, and judges the replica. */
    private @Nullable Chunk failedLocally;

    private long position;
    private boolean open = true;

    StoreChannel(
            ClientContext context, LocalReplicas localReplicas, ReplicaChooser replicas, long offset, long length) {
        this.replicas = replicas;
        this.localReplicas = localReplicas;
        long rangeEnd = offset + Math.min(length, replicas.fileSize() - offset);
        remote = new ReadAhead(context.calls(), replicas, this::isLocal, rangeEnd);
        position = offset;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (!open) {
            throw new ClosedChannelException();
        }
        if (position >= size()) {
            return -1;
        }
        int bytes = 0;
        while (bytes == 0 && target.hasRemaining()) {
            LocatedChunk located = replicas.readableAt(position);
            NodeRef node = requireNonNull(replicas.best(located));
            bytes = isLocal(located, node) ? readLocal(target, located, node) : readRemote(target, located, node);
        }
        advance(bytes);
        return bytes;
    }

    /** Writes the rest of the file, with no copy on the way. */
    void transferTo(WritableByteChannel target, LongConsumer progress) throws IOException {
        ByteBuf step = Payloads.allocate(LOCAL_STEP_BYTES);
        try {
            while (position < size()) {
                ByteBuffer bytes = nextBytes(step.nioBuffer(0, LOCAL_STEP_BYTES));
                if (bytes != null) {
                    int written = target.write(bytes);
                    advance(written);
                    progress.accept(written);
                }
            }
        } finally {
            step.release();
        }
    }

    /** In the given buffer or the network's; or null if a replica failed. */
    private @Nullable ByteBuffer nextBytes(ByteBuffer buffer) throws IOException {
        LocatedChunk located = replicas.readableAt(position);
        NodeRef node = requireNonNull(replicas.best(located));
        if (!isLocal(located, node)) {
            return remote.bytesAt(position, located, node);
        }
        return readLocal(buffer, located, node) == 0 ? null : buffer.flip();
    }

    private boolean isLocal(LocatedChunk located, NodeRef node) {
        return localReplicas.offers(located.chunk(), node) && !located.chunk().equals(failedLocally);
    }

    private void advance(int bytes) {
        position += bytes;
        replicas.succeeded();
    }

    private int readLocal(ByteBuffer target, LocatedChunk located, NodeRef node) throws IOException {
        Chunk chunk = located.chunk();
        try {
            if (local == null || !local.chunk().equals(chunk)) {
                closeLocal();
                local = new LocalReader(chunk, localReplicas.open(chunk, node));
            }
            return local.read(target, (int) (position - located.offset()));
        } catch (ClosedByInterruptException e) {
            throw e;
        } catch (IOException | QuernException e) {
            closeLocal();
            localReplicas.forget(chunk);
            if (e instanceof QuernException silence && silence.code() == ErrorCode.UNAVAILABLE) {
                replicas.failed(chunk, node, silence);
            } else {
                failedLocally = chunk;
            }
            return 0;
        }
    }

    private int readRemote(ByteBuffer target, LocatedChunk located, NodeRef node) {
        ByteBuffer source = remote.bytesAt(position, located, node);
        if (source == null) {
            return 0;
        }
        int bytes = Math.min(source.remaining(), target.remaining());
        target.put(source.limit(bytes));
        return bytes;
    }

    private void closeLocal() throws IOException {
        if (local != null) {
            local.close();
            local = null;
        }
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long newPosition) {
        if (newPosition < 0) {
            throw new IllegalArgumentException("Negative position " + newPosition);
        }
        position = newPosition;
        return this;
    }

    @Override
    public long size() {
        return replicas.fileSize();
    }

    @Override
    public int write(ByteBuffer source) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() throws IOException {
        open = false;
        remote.clear();
        closeLocal();
    }
}
