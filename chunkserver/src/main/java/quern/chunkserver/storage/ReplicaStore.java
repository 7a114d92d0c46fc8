package quern.chunkserver.storage;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Payloads;
import quern.common.settings.Settings;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.ChunkProtocol;
import quern.common.store.ChunkProtocol.ReplicaPlace;
import quern.common.store.ReplicaFile;

/** A node's replicas on its disks. Whatever it finds wrong with one goes into the index's news. */
public final class ReplicaStore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaStore.class);

    /** Reads from an open replica. It may be run again, if the replica moves. */
    public interface Reading {
        void read(ReplicaFile file) throws IOException;
    }

    private final Disk disk;
    private final ReplicaIndex index;
    private final Volumes volumes;

    /** Held while a chunk's file and its entry in the index disagree. */
    private final Object[] chunkLocks = Stream.generate(Object::new).limit(256).toArray();

    /** {@code onLoss} runs, and must not block, when a replica turns out to be damaged or gone. */
    public ReplicaStore(List<Path> directories, Disk disk, Settings settings, Runnable onLoss) {
        this.disk = disk;
        index = new ReplicaIndex(onLoss);
        volumes = new Volumes(directories, disk, index, settings, this::addFound);
        volumes.open();
    }

    public ReplicaIndex index() {
        return index;
    }

    public Volumes volumes() {
        return volumes;
    }

    /** Whether a whole chunk of this size goes to {@link #pack} rather than to a {@link #writer}. */
    public static boolean isPacked(int length) {
        return length < Checksums.BLOCK_BYTES;
    }

    /** Stores small chunks that lie end to end, without blocking. The result completes once they are durable. */
    public CompletableFuture<Void> pack(List<Chunk> chunks, ByteBuffer data) {
        return volumes.choose().packs().append(chunks, data, this::add);
    }

    /** {@code bulk} says that more than one piece will come. */
    public ReplicaWriter writer(long chunk, boolean bulk) {
        Volume volume = volumes.choose();
        try {
            return new ReplicaWriter(this, volume, disk, chunk, bulk);
        } catch (IOException e) {
            throw volume.explain(e);
        }
    }

    void install(Path synced, Replica replica) throws IOException {
        synchronized (lockOf(replica.chunk().id())) {
            disk.rename(synced, replica.file());
            disk.sync(requireNonNull(replica.file().getParent()));
            add(replica);
        }
    }

    private void add(Replica replica) {
        Replica old = index.put(replica);
        if (old != null) {
            drop(old, !old.file().equals(replica.file()));
        }
        if (replica.volume().isClosed()) {
            index.markGone(replica);
            throw new QuernException(ErrorCode.IO, replica.volume().directory() + " has gone offline.");
        }
    }

    /** A crash or a returning disk can leave a chunk in two directories. The first stays if it is sound. */
    private void addFound(Replica replica) {
        synchronized (lockOf(replica.chunk().id())) {
            Replica first = index.get(replica.chunk().id());
            if (first != null && isSound(first.chunk())) {
                drop(replica, true);
            } else {
                add(replica);
            }
        }
    }

    /** Not synced: a replica that a power cut brings back is reported, and deleted again. */
    public void delete(long chunk) {
        synchronized (lockOf(chunk)) {
            Replica replica = index.remove(chunk);
            if (replica != null) {
                drop(replica, true);
            }
        }
    }

    private void drop(Replica replica, boolean withItsFile) {
        replica.discard();
        try {
            if (withItsFile && replica.pack() == null) {
                disk.deleteIfExists(replica.file());
            }
        } catch (IOException e) {
            LOG.warn("Cannot delete a replica: {}", replica.volume().explain(e).getMessage());
        }
    }

    public ReplicaPlace place(Chunk chunk) {
        Replica replica = find(chunk);
        return new ReplicaPlace(replica.file().toString(), replica.start());
    }

    /** Fails as not found or corrupt if the replica is bad. */
    public void read(Chunk chunk, Reading reading) {
        while (true) {
            Replica replica = find(chunk);
            try (ReplicaFile file = ReplicaFile.open(replica.file(), replica.start(), chunk)) {
                reading.read(file);
                return;
            } catch (NoSuchFileException e) {
                if (index.markGone(replica)) {
                    LOG.warn("{} is missing.", replica.file());
                }
            } catch (ClosedChannelException e) {
                throw new QuernException(ErrorCode.UNAVAILABLE, "The node is stopping.", e);
            } catch (FileSystemException e) {
                // Not being able to open a file, as with too many open, says nothing about its bytes.
                throw replica.volume().explain(e);
            } catch (IOException e) {
                condemn(
                        replica,
                        Checksums.corrupt(
                                chunk.id(), replica.volume().explain(e).getMessage()));
            } catch (QuernException e) {
                if (e.code() != ErrorCode.CORRUPT) {
                    throw e;
                }
                condemn(replica, e);
            }
        }
    }

    private void condemn(Replica replica, QuernException damage) {
        if (index.markCorrupt(replica)) {
            LOG.warn("{}: {}", replica.file(), damage.getMessage());
            throw damage;
        }
    }

    /** Reads a replica through, telling {@code progress} the size of each step. Fails as {@link #read} does. */
    public void verify(Chunk chunk, IntConsumer progress) {
        ByteBuf buffer = Payloads.allocate(Math.min(chunk.length(), ChunkProtocol.PIECE_BYTES));
        try {
            read(chunk, file -> {
                int offset = 0;
                while (offset < chunk.length()) {
                    int bytes = file.readBlocks(buffer.nioBuffer(0, buffer.capacity()), offset);
                    offset += bytes;
                    progress.accept(bytes);
                }
            });
        } finally {
            buffer.release();
        }
    }

    private boolean isSound(Chunk chunk) {
        try {
            verify(chunk, _ -> {});
            return true;
        } catch (QuernException e) {
            return false;
        }
    }

    private Replica find(Chunk chunk) {
        Replica replica = index.get(chunk.id());
        if (replica == null) {
            throw new QuernException(ErrorCode.NOT_FOUND, "Chunk " + Chunk.name(chunk.id()) + " is not there.");
        }
        if (!replica.chunk().equals(chunk)) {
            throw Checksums.corrupt(chunk.id(), "its length or digest is not the one that was written");
        }
        return replica;
    }

    private Object lockOf(long chunk) {
        return chunkLocks[Math.floorMod(chunk, chunkLocks.length)];
    }

    @Override
    public void close() {
        volumes.close();
    }
}
