package quern.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.api.Bytes;
import quern.api.Counter;
import quern.chunkserver.storage.LocalDisk;
import quern.chunkserver.storage.ReplicaStore;
import quern.chunkserver.storage.ReplicaWriter;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.FileTrees;
import quern.common.job.AttemptId;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.common.store.Checksums;
import quern.common.store.Chunk;
import quern.common.store.NodeProtocol.HistoryMark;
import quern.common.store.ReplicaFile;
import quern.engine.failure.TaskAbort;
import quern.engine.memory.TaskMemory;
import quern.engine.memory.Workspace;
import quern.engine.run.Cursor;
import quern.engine.shuffle.Inbox;
import quern.engine.shuffle.MapOutputFile;
import quern.engine.shuffle.Partitioners;
import quern.engine.shuffle.ShuffleWriter;
import quern.master.Master;
import quern.master.journal.RocksJournal;

/**
 * Damages a file of each stored format, by seed. Its reader must give what was written, or a plain error.
 * {@code -Dquern.effort=N} tries N times as many seeds.
 */
class DamagedFormatsTest {
    private static final int EFFORT = Integer.getInteger("quern.effort", 1);
    private static final AttemptId MAP = new AttemptId("job", 0, 0, 1);

    private interface Reader {
        Object read() throws IOException;
    }

    @TempDir
    Path directory;

    @Test
    void aReplica() throws IOException {
        byte[] content = content(2 * Checksums.BLOCK_BYTES + 99);
        Chunk chunk = chunkOf(7, content);
        try (ReplicaStore store = openStore();
                ReplicaWriter writer = store.writer(chunk.id(), false)) {
            writer.append(ByteBuffer.wrap(content), Checksums.of(ByteBuffer.wrap(content)));
            writer.seal();
        }
        Path file = onlyFileIn("chunks");
        fuzz(file, 400, ByteBuffer.wrap(content), () -> {
            try (ReplicaFile replica = ReplicaFile.open(file, 0, chunk)) {
                ByteBuffer read = ByteBuffer.allocate(content.length);
                replica.readBlocks(read, 0);
                return read.flip();
            }
        });
    }

    /** A pack's reader leaves a damaged replica out, and the node then answers that it is not there. */
    @Test
    void aPack() throws IOException {
        Map<Chunk, ByteBuffer> written = new HashMap<>();
        try (ReplicaStore store = openStore()) {
            for (int length : new int[] {1, 40, 700, 90, 300}) {
                ByteBuffer data = ByteBuffer.wrap(content(length));
                Chunk chunk = chunkOf(length, data.array());
                store.pack(List.of(chunk), data.duplicate()).join();
                written.put(chunk, data);
            }
        }
        fuzz(onlyFileIn("packs"), 100, written, () -> {
            try (ReplicaStore store = openStore()) {
                Map<Chunk, ByteBuffer> offered = new HashMap<>();
                store.index().chunks().forEach(chunk -> offered.put(chunk, read(store, chunk)));
                assertThat(written.entrySet()).containsAll(offered.entrySet());
                written.keySet().forEach(chunk -> read(store, chunk));
                return offered;
            }
        });
    }

    @Test
    void aNodesIdentity() throws IOException {
        HistoryMark mark = new HistoryMark("a-cluster", 123_456_789, 987_654_321);
        String node;
        try (ReplicaStore store = openStore()) {
            store.volumes().remember(mark);
            node = store.volumes().nodeId();
        }
        fuzz(directory.resolve("node.json"), 200, List.of(node, mark), () -> {
            try (ReplicaStore store = openStore()) {
                return List.of(store.volumes().nodeId(), store.volumes().mark());
            }
        });
    }

    @Test
    void aMapsOutputAndItsRuns() throws IOException {
        ShuffleWriter writer = new ShuffleWriter(workspace(), 1 << 20, 3, Partitioners.byHash(3), false);
        List<String> written = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            String key = "key " + i % 97;
            String value = "value " + i + " ".repeat(i % 400);
            writer.add(Bytes.of(key), Bytes.of(value));
            written.add(key + "=" + value);
        }
        Path file = writer.finish(directory.resolve("output")).file();
        List<String> sound = readMapOutput(file);
        assertThat(sound.stream().sorted()).isEqualTo(written.stream().sorted().toList());
        fuzz(file, 200, sound, () -> readMapOutput(file));
    }

    @Test
    void aBackup() throws IOException {
        StoredFormatsTest.unpack(directory);
        Reader restore = () -> {
            Path restored = directory.resolve("restored");
            FileTrees.delete(restored.resolve("journal"));
            Secret secret = Master.restore(directory.resolve("master.backup"), restored);
            return List.of(secret.reveal(), records(restored.resolve("journal")));
        };
        Object sound = restore.read();
        assertThat(sound.toString())
                .contains(Files.readString(directory.resolve("master/secret")).strip());
        fuzz(directory.resolve("master.backup"), 40, sound, restore);
    }

    @Test
    void aJournalsMarker() throws IOException {
        Path path = directory.resolve("journal");
        try (RocksJournal journal = RocksJournal.open(path)) {
            journal.restore(new byte[] {'k'}, new byte[] {'v'});
            journal.commit(List.of());
        }
        fuzz(path.resolve("QUERN"), 40, List.of("6b=76"), () -> records(path));
    }

    private static void fuzz(Path file, int seeds, Object written, Reader reader) throws IOException {
        byte[] sound = Files.readAllBytes(file);
        assertThat(reader.read()).isEqualTo(written);
        int refusals = 0;
        for (int seed = 0; seed < seeds * EFFORT; seed++) {
            Files.write(file, Damage.to(sound, seed));
            try {
                assertThat(reader.read()).isEqualTo(written);
            } catch (QuernException e) {
                assertThat(e.code()).as("seed %d: %s", seed, e).isNotEqualTo(ErrorCode.INTERNAL);
                refusals++;
            } catch (TaskAbort e) {
                assertThat(e.corruptSource()).as("seed %d", seed).isEqualTo(MAP);
                refusals++;
            } catch (AssertionError | RuntimeException | IOException e) {
                throw new AssertionError("Seed " + seed + " on " + file.getFileName() + ": " + e, e);
            }
        }
        assertThat(refusals).isGreaterThan(seeds / 3);
    }

    private ReplicaStore openStore() {
        return new ReplicaStore(List.of(directory), new LocalDisk(), Settings.DEFAULTS, () -> {});
    }

    private static ByteBuffer read(ReplicaStore store, Chunk chunk) {
        ByteBuffer read = ByteBuffer.allocate(chunk.length());
        store.read(chunk, file -> file.readBlocks(read, 0));
        return read.flip();
    }

    private List<String> readMapOutput(Path file) throws IOException {
        List<String> pairs = new ArrayList<>();
        for (int partition = 0; partition < 3; partition++) {
            try (FileChannel channel = FileChannel.open(file);
                    Inbox inbox = new Inbox(workspace(), 1 << 20)) {
                inbox.addLocal(MAP, file, MapOutputFile.segment(channel, partition));
                for (Cursor at = inbox.merge(List.of(0), false, _ -> {}); at.next(); ) {
                    pairs.add(new String(at.array, at.offset, at.keyLength, UTF_8) + "="
                            + new String(at.array, at.offset + at.keyLength, at.valueLength, UTF_8));
                }
            }
        }
        return pairs;
    }

    private static List<String> records(Path path) throws IOException {
        List<String> records = new ArrayList<>();
        try (RocksJournal journal = RocksJournal.open(path)) {
            journal.export((key, value) -> records.add(
                    HexFormat.of().formatHex(key) + "=" + HexFormat.of().formatHex(value)));
        }
        return records;
    }

    private Workspace workspace() {
        return new Workspace(new TaskMemory(1 << 20), directory, new Counter(), () -> {});
    }

    private Path onlyFileIn(String subdirectory) throws IOException {
        try (Stream<Path> files = Files.list(directory.resolve(subdirectory))) {
            return files.findFirst().orElseThrow();
        }
    }

    private static byte[] content(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    private static Chunk chunkOf(long id, byte[] content) {
        return new Chunk(id, content.length, Checksums.digest(Checksums.of(ByteBuffer.wrap(content))));
    }
}
