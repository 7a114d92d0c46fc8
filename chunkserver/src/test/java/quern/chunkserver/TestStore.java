package quern.chunkserver;

import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import quern.chunkserver.storage.Disk;
import quern.chunkserver.storage.LocalDisk;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.common.settings.ChunkServerSettings;
import quern.common.settings.Settings;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.client.StoreClient;
import quern.common.store.client.StoreWrite;

/** Real chunk servers and a real client around a {@link FakeMaster}. */
final class TestStore implements AutoCloseable {
    static final int MIB = 1 << 20;
    static final Settings BRISK = Settings.DEFAULTS.with(ChunkServerSettings.HEARTBEAT, "20ms");

    final FakeMaster master = new FakeMaster();
    final Network network = new Network(Secret.generate());
    final MasterClient masterClient = new MasterClient(
            network, network.bind(Address.loopback(0)).serve(master.routes()).address());
    final StoreClient client = new StoreClient(masterClient);

    private final Path root;
    private final List<TestNode> nodes = new ArrayList<>();

    TestStore(Path root) {
        this.root = root;
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(10));
    }

    static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(length).nextBytes(bytes);
        return bytes;
    }

    static void flip(Path file, long position) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer one = ByteBuffer.allocate(1);
            channel.read(one, position);
            channel.write(one.put(0, (byte) ~one.get(0)).flip(), position);
        }
    }

    static byte[] readRest(SeekableByteChannel channel) throws IOException {
        try (InputStream in = Channels.newInputStream(channel)) {
            return in.readAllBytes();
        }
    }

    List<TestNode> startNodes(int count) {
        return startNodes(count, BRISK);
    }

    List<TestNode> startNodes(int count, Settings settings) {
        return IntStream.range(0, count)
                .mapToObj(_ -> start(settings, new LocalDisk(), root.resolve("node" + nodes.size())))
                .toList();
    }

    TestNode start(Path... dirs) {
        return start(BRISK, new LocalDisk(), dirs);
    }

    /** Nodes take turns between two racks. */
    TestNode start(Settings settings, Disk disk, Path... dirs) {
        TestNode node = new TestNode(
                network.secret(), masterClient.address(), List.of(dirs), "rack" + nodes.size() % 2, settings, disk);
        nodes.add(node);
        Futures.await(node.server().joined());
        return node;
    }

    LocatedFile put(String path, byte[] content, int replicas, int chunkBytes) throws IOException {
        try (StoreWrite write = client.beginWrite(replicas, chunkBytes)) {
            write.create("").write(content);
            write.publish(path, Mode.CREATE);
        }
        return master.locate(path);
    }

    byte[] get(String path) throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        client.copy(path, Channels.newChannel(content), _ -> {});
        return content.toByteArray();
    }

    /** Reads the file from this node alone. */
    byte[] getFrom(NodeRef node, LocatedFile file) throws IOException {
        List<LocatedChunk> there = file.chunks().stream()
                .map(located -> new LocatedChunk(located.chunk(), located.offset(), List.of(node)))
                .toList();
        LocatedFile only = new LocatedFile(file.path(), file.size(), 1, there);
        return readRest(client.open(only, 0, file.size(), () -> only));
    }

    @Override
    public void close() {
        nodes.forEach(TestNode::close);
        network.close();
    }
}
