package quern.chunkserver.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.QuernException;
import quern.common.store.Chunk;

/**
 * One directory's packs, and the thread that writes them. The replicas that queue up during one sync share the next.
 *
 * <p>A deletion is not written down. A replica that comes back after a restart is as good as it ever was, and the
 * master has it deleted again. Once a quarter of a pack is dead, the rest moves to the newest pack.
 */
final class Packs {
    private static final Logger LOG = LoggerFactory.getLogger(Packs.class);
    private static final String SUFFIX = ".pack";
    private static final int PACK_BYTES = 16 << 20;
    private static final int BATCH_BYTES = 1 << 20;

    private record Append(Chunk chunk, ByteBuffer stored, CompletableFuture<Replica> durable) {}

    private record OpenPack(Pack pack, Disk.Output output) {}

    private final Volume volume;
    private final Path directory;
    private final Disk disk;
    private final ReplicaIndex index;
    private final ExecutorService thread = Pools.fixed("pack", 1);
    private final Queue<List<Append>> queued = new ConcurrentLinkedQueue<>();
    private final Set<Pack> packs = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean compacting = new AtomicBoolean();
    private @Nullable OpenPack newest;

    Packs(Volume volume, Path directory, Disk disk, ReplicaIndex index) {
        this.volume = volume;
        this.directory = directory;
        this.disk = disk;
        this.index = index;
    }

    void load(Consumer<Replica> found) throws IOException {
        try (var files = Files.newDirectoryStream(directory, "*" + SUFFIX)) {
            for (Path file : files) {
                disk.sync(file);
                Pack pack = new Pack(file, Math.toIntExact(Files.size(file)));
                for (Pack.Entry entry : pack.scan()) {
                    pack.retain(entry.chunk());
                    found.accept(new Replica(entry.chunk(), volume, pack, entry.start()));
                }
                packs.add(pack);
                volume.space().add(pack.size());
            }
        }
    }

    /** Copies the data at once. {@code sealed} runs when it is durable, before the pack can be compacted. */
    CompletableFuture<Void> append(List<Chunk> chunks, ByteBuffer data, Consumer<Replica> sealed) {
        List<Append> appends = new ArrayList<>();
        int offset = data.position();
        for (Chunk chunk : chunks) {
            appends.add(new Append(
                    chunk, Pack.encode(chunk, data.slice(offset, chunk.length())), new CompletableFuture<>()));
            offset += chunk.length();
        }
        CompletableFuture<Void> done = CompletableFuture.allOf(appends.stream()
                .map(append -> append.durable().thenAccept(sealed))
                .toArray(CompletableFuture<?>[]::new));
        queued.add(appends);
        thread.execute(this::writeQueued);
        return done;
    }

    private void writeQueued() {
        List<Append> batch = new ArrayList<>();
        int bytes = 0;
        while (bytes < BATCH_BYTES && !queued.isEmpty()) {
            for (Append append : queued.remove()) {
                batch.add(append);
                bytes += append.stored().remaining();
            }
        }
        if (batch.isEmpty()) {
            return;
        }
        try {
            volume.space().require(bytes);
            write(batch);
        } catch (IOException | RuntimeException e) {
            QuernException failure = volume.explain(e);
            batch.forEach(append -> append.durable().completeExceptionally(failure));
        }
    }

    private void write(List<Append> batch) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(
                batch.stream().mapToInt(append -> append.stored().remaining()).sum());
        batch.forEach(append -> bytes.put(append.stored().slice()));
        OpenPack target = newest == null ? begin() : newest;
        Pack pack = target.pack();
        int start = pack.size();
        pack.growTo(start + bytes.capacity());
        volume.space().add(bytes.capacity());
        try {
            target.output().write(bytes.flip(), start);
            target.output().sync();
            if (start == 0) {
                disk.sync(directory);
            } else if (!Files.exists(pack.file())) {
                throw new NoSuchFileException(pack.file().toString());
            }
        } catch (IOException e) {
            // After a failed sync, a later one on the same file proves nothing.
            retireNewest();
            throw e;
        }
        for (Append append : batch) {
            pack.retain(append.chunk());
            append.durable().complete(new Replica(append.chunk(), volume, pack, start));
            start += append.stored().remaining();
        }
        if (pack.size() >= PACK_BYTES) {
            retireNewest();
        }
    }

    private OpenPack begin() throws IOException {
        Path file = directory.resolve(HexFormat.of().toHexDigits(new SecureRandom().nextLong()) + SUFFIX);
        OpenPack opened = new OpenPack(new Pack(file, 0), disk.create(file));
        packs.add(opened.pack());
        newest = opened;
        return opened;
    }

    private void retireNewest() {
        OpenPack retired = newest;
        newest = null;
        if (retired != null) {
            Volume.closeQuietly(retired.output());
        }
    }

    /** Compacts one pack after another, letting writers in between. */
    void compactSoon() {
        if (!compacting.getAndSet(true)) {
            thread.execute(this::compactNext);
        }
    }

    private void compactNext() {
        // Wholly dead packs go first: that needs no space.
        Optional<Pack> next =
                packs.stream().filter(Pack::isWorthCompacting).min(Comparator.comparing(Pack::hasLiveReplicas));
        compacting.set(false);
        try {
            if (next.isPresent()) {
                compact(next.get());
                compactSoon();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn(
                    "Cannot compact {}: {}",
                    next.orElseThrow().file(),
                    volume.explain(e).getMessage());
        }
    }

    private void compact(Pack pack) throws IOException {
        if (newest != null && newest.pack() == pack) {
            retireNewest();
        }
        if (pack.hasLiveReplicas() && Files.exists(pack.file())) {
            moveLiveReplicas(pack);
        }
        if (pack.hasLiveReplicas()) {
            // The scan passed over them, so they are damaged.
            index.markGone(replica -> replica.pack() == pack);
        }
        disk.deleteIfExists(pack.file());
        packs.remove(pack);
        volume.space().add(-pack.size());
    }

    private void moveLiveReplicas(Pack pack) throws IOException {
        List<Append> batch = new ArrayList<>();
        for (Pack.Entry entry : pack.scan()) {
            Replica old = new Replica(entry.chunk(), volume, pack, entry.start());
            if (old.equals(index.get(entry.chunk().id()))) {
                CompletableFuture<Replica> durable = new CompletableFuture<>();
                durable.thenAccept(moved -> (index.move(old, moved) ? old : moved).discard());
                batch.add(new Append(entry.chunk(), entry.stored(), durable));
            }
        }
        if (!batch.isEmpty()) {
            write(batch);
        }
    }

    void close() {
        thread.execute(this::retireNewest);
        Pools.finish(thread);
    }
}
