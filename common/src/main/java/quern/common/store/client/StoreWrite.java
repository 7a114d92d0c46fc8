package quern.common.store.client;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongConsumer;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.settings.Units;
import quern.common.store.LocatedFile;
import quern.common.store.ReplicaHeader;
import quern.common.store.WriteProtocol.AbortWrite;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.StageFiles;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenFile;

/**
 * A private tree of new files, which appears whole or not at all. Use it and its streams from one thread at a time.
 *
 * <p>A name is a path below the tree's root; the empty name makes the root itself a file. Closing a file does not
 * wait for its replicas, so many small files are in flight together.
 */
public final class StoreWrite implements AutoCloseable {
    /** How many files and chunks gather before they are staged, which keeps each message to the master small. */
    private static final int STAGE_ENTRIES = 2000;

    private static final Duration ABORT_TIMEOUT = Duration.ofSeconds(2);

    private final MasterClient master;
    private final WriteLease lease;
    private final UploadWindow window;
    private final int replicas;
    private final int chunkBytes;
    private final Deque<FileUpload> uploading = new ArrayDeque<>();
    private final List<WrittenFile> unstaged = new ArrayList<>();
    private int unstagedEntries;

    /** Whether closing must leave the write alone: it is published, handed over, or aborted already. */
    private boolean settled;

    StoreWrite(ClientContext context, Function<LocatedFile, SeekableByteChannel> opener, int replicas, int chunkBytes) {
        if (chunkBytes < 0 || chunkBytes > ReplicaHeader.MAX_CHUNK_BYTES) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    "A chunk holds at most " + Units.formatSize(ReplicaHeader.MAX_CHUNK_BYTES) + ".");
        }
        this.master = context.master();
        this.replicas = replicas;
        this.chunkBytes = chunkBytes;
        lease = new WriteLease(context, replicas);
        window = new UploadWindow(context, lease, opener);
    }

    /** Adds a file. The stream has a buffer of its own. */
    public OutputStream create(String name) {
        return beginFile(name);
    }

    /** Adds a copy of a local file, telling {@code progress} the size of each step. */
    public void copy(String name, Path source, LongConsumer progress) throws IOException {
        try (FileChannel channel = FileChannel.open(source)) {
            copy(name, channel, channel.size(), progress);
        }
    }

    /** Adds a file with all that is left in a blocking channel. */
    public void copy(String name, ReadableByteChannel source, LongConsumer progress) throws IOException {
        copy(name, source, 0, progress);
    }

    /** The same with a guess at the size, which spares growing a buffer. */
    public void copy(String name, ReadableByteChannel source, long expectedBytes, LongConsumer progress)
            throws IOException {
        try (FileUpload file = beginFile(name)) {
            file.transferFrom(source, expectedBytes, progress);
        }
    }

    /** Adds a directory. Only an empty one needs this. */
    public void directory(String name) {
        gather(new WrittenFile(name, true, 0, List.of()));
    }

    /** Waits until everything is durable, and renames the tree to the path. */
    public void publish(String path, Mode mode) throws IOException {
        master.call(new Publish(complete(), path, mode));
        settled = true;
    }

    /**
     * Waits until everything is durable, and leaves it to the caller to hand the write to the master. The lease is
     * renewed until {@link #close}, which then aborts nothing. The result omits files that were staged on the way.
     */
    public Written finish() throws IOException {
        Written written = complete();
        settled = true;
        return written;
    }

    private FileUpload beginFile(String name) {
        while (!uploading.isEmpty() && uploading.getFirst().isDone()) {
            gatherOldestUpload();
        }
        FileUpload file = new FileUpload(
                name, window, () -> chunkBytes > 0 ? chunkBytes : lease.terms().chunkBytes());
        uploading.add(file);
        return file;
    }

    private void gatherOldestUpload() {
        gather(uploading.getFirst().written(replicas));
        uploading.removeFirst();
    }

    private void gather(WrittenFile file) {
        if (unstagedEntries >= STAGE_ENTRIES) {
            master.call(new StageFiles(new Written(lease.id(), List.copyOf(unstaged))));
            unstaged.clear();
            unstagedEntries = 0;
            lease.keepAlive();
        }
        unstaged.add(file);
        unstagedEntries += 1 + file.chunks().size();
    }

    private Written complete() throws IOException {
        for (FileUpload file : uploading) {
            file.close();
        }
        window.drain();
        while (!uploading.isEmpty()) {
            gatherOldestUpload();
        }
        return new Written(lease.id(), List.copyOf(unstaged));
    }

    @Override
    public void close() {
        lease.close();
        window.release();
        uploading.forEach(FileUpload::release);
        if (!settled && lease.isKnownToMaster()) {
            // If the master does not hear this, the lease runs out instead.
            master.sendOnce(new AbortWrite(lease.id()))
                    .exceptionally(_ -> Done.DONE)
                    .completeOnTimeout(Done.DONE, ABORT_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS)
                    .join();
        }
        settled = true;
    }
}
