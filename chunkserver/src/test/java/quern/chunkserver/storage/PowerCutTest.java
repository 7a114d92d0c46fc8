package quern.chunkserver.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import quern.common.error.QuernException;
import quern.common.settings.Settings;
import quern.common.store.Checksums;
import quern.common.store.Chunk;

/** Writes, replaces, deletes and compacts until the power fails at a random step, several times over. */
class PowerCutTest {
    private static final int CUTS = 6;

    private final FaultyDisk disk = new FaultyDisk();
    private final Map<Long, byte[]> attempted = new HashMap<>();
    private final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();

    static IntStream seeds() {
        return IntStream.range(0, 25);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void whatWasAcknowledgedSurvivesAndNothingTornIsOffered(int seed, @TempDir Path directory) throws IOException {
        SplittableRandom random = new SplittableRandom(seed);
        for (int cut = 0; cut <= CUTS; cut++) {
            try (ReplicaStore store = new ReplicaStore(List.of(directory), disk, Settings.DEFAULTS, () -> {})) {
                check(store, seed);
                disk.cutPowerAfter(random.nextInt(60));
                while (!disk.isOff()) {
                    act(store, random);
                }
            }
            disk.restorePower(random);
        }
        assertThat(attempted).isNotEmpty();
    }

    private void check(ReplicaStore store, int seed) {
        List<Chunk> chunks = store.index().chunks();
        assertThat(chunks).extracting(Chunk::id).as("seed %d", seed).containsAll(acknowledged);
        for (Chunk chunk : chunks) {
            ByteBuffer content = ByteBuffer.allocate(chunk.length());
            store.read(chunk, file -> file.readBlocks(content, 0));
            assertThat(content.array()).as("seed %d", seed).isEqualTo(attempted.get(chunk.id()));
        }
    }

    private void act(ReplicaStore store, SplittableRandom random) {
        long earlier = random.nextInt(attempted.size() + 1);
        try {
            switch (random.nextInt(6)) {
                case 0, 1 -> {
                    acknowledged.remove(earlier);
                    store.delete(earlier);
                }
                case 2 -> store.volumes().maintain();
                case 3 -> write(store, earlier, random).join();
                default ->
                    CompletableFuture.allOf(
                                    write(store, attempted.size(), random), write(store, attempted.size(), random))
                            .join();
            }
        } catch (QuernException | CompletionException e) {
            assertThat(disk.isOff()).as("%s", e).isTrue();
        }
    }

    private CompletableFuture<Void> write(ReplicaStore store, long id, SplittableRandom random) {
        byte[] content = attempted.computeIfAbsent(id, _ -> {
            byte[] fresh = new byte[random.nextInt(1, 2000) + (random.nextInt(4) == 0 ? Checksums.BLOCK_BYTES : 0)];
            random.nextBytes(fresh);
            return fresh;
        });
        ByteBuffer data = ByteBuffer.wrap(content);
        int[] checksums = Checksums.of(data);
        if (ReplicaStore.isPacked(content.length)) {
            Chunk chunk = new Chunk(id, content.length, Checksums.digest(checksums));
            return store.pack(List.of(chunk), data).thenRun(() -> acknowledged.add(id));
        }
        try (ReplicaWriter writer = store.writer(id, false)) {
            writer.append(data, checksums);
            writer.seal();
        }
        acknowledged.add(id);
        return CompletableFuture.completedFuture(null);
    }
}
