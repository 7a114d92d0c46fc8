package quern.worker.shuffle;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol.AwaitOutputs;
import quern.common.job.WorkProtocol.OutputLocation;
import quern.common.job.WorkProtocol.Outputs;
import quern.common.job.WorkProtocol.ReportFetchFailure;
import quern.common.rpc.Address;
import quern.common.rpc.Done;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;
import quern.engine.shuffle.Segment;
import quern.engine.shuffle.ShuffleInbox;
import quern.worker.disk.WorkDirectories;

class ShuffleFetcherTest {
    private static final int PARTITION = 1;
    private static final AttemptId REDUCER = new AttemptId("job", 1, PARTITION, 0);
    private static final int SLICE = FetchSegments.SLICE_BYTES;

    private record Holder(NodeRef node, MapOutputs outputs, AtomicInteger calls) {}

    private final Network network = new Network(Secret.generate());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final BlockingQueue<List<OutputLocation>> announcements = new LinkedBlockingQueue<>();
    private final BlockingQueue<ReportFetchFailure> reports = new LinkedBlockingQueue<>();
    private final Map<Integer, byte[]> expected = new HashMap<>();
    private final Map<Integer, byte[]> received = new HashMap<>();
    private final Set<Integer> readInPlace = new HashSet<>();
    private final Random random = new Random(7);
    private WorkDirectories directories;
    private MasterClient master;
    private long serial;

    private final ShuffleInbox inbox = new ShuffleInbox() {
        @Override
        public void addLocal(AttemptId source, Path file, Segment segment) {
            try {
                int from = (int) segment.offset();
                received.put(
                        source.task(),
                        Arrays.copyOfRange(Files.readAllBytes(file), from, from + (int) segment.bytes()));
                readInPlace.add(source.task());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public Receiver receive(AttemptId source, long bytes) {
            byte[] segment = new byte[(int) bytes];
            received.put(source.task(), segment);
            return (offset, piece) -> piece.get(segment, (int) offset, piece.remaining());
        }
    };

    @BeforeEach
    void startMaster(@TempDir Path directory) throws IOException {
        directories = WorkDirectories.create(List.of(directory.resolve("a"), directory.resolve("b")));
        Routes routes = new Routes()
                .on(AwaitOutputs.class, threads, (_, call) -> {
                    try {
                        call.reply(new Outputs(announcements.take(), "next"));
                    } catch (InterruptedException e) {
                        call.fail(QuernException.from(e));
                    }
                })
                .answer(ReportFetchFailure.class, report -> {
                    reports.add(report);
                    return Done.DONE;
                });
        master = new MasterClient(
                network, network.bind(Address.loopback(0)).serve(routes).address());
    }

    @AfterEach
    void stop() {
        threads.shutdownNow();
        threads.close();
        network.close();
    }

    private Holder holder(String id) {
        MapOutputs outputs = new MapOutputs();
        AtomicInteger calls = new AtomicInteger();
        Routes routes = new Routes();
        outputs.route(routes, call -> {
            calls.incrementAndGet();
            threads.execute(call);
        });
        Listener listener = network.bind(Address.loopback(0)).serve(routes);
        return new Holder(new NodeRef(id, listener.address(), "rack"), outputs, calls);
    }

    /** Writes a map output of three partitions, by the format's description. */
    private OutputLocation map(int task, int bytes, Holder holder) throws IOException {
        byte[] segment = new byte[bytes];
        random.nextBytes(segment);
        expected.put(task, segment);
        List<byte[]> partitions = List.of(new byte[11], segment, new byte[5]);
        int offset = 8 + 20 * partitions.size();
        ByteBuffer file = ByteBuffer.allocate(offset + 16 + bytes)
                .put("QMAP".getBytes(US_ASCII))
                .putInt(1);
        for (int i = 0; i < partitions.size(); i++) {
            int length = partitions.get(i).length;
            CRC32C checksum = new CRC32C();
            checksum.update(ByteBuffer.allocate(20)
                    .putInt(i)
                    .putLong(offset)
                    .putLong(length)
                    .array());
            file.putLong(offset).putLong(length).putInt((int) checksum.getValue());
            offset += length;
        }
        partitions.forEach(file::put);
        AttemptId attempt = new AttemptId("job", 0, task, ++serial);
        holder.outputs().add(attempt, Files.write(directories.place(attempt).output(), file.array()));
        return new OutputLocation(attempt, holder.node());
    }

    private Future<Done> fetch(int tasks) {
        return threads.submit(() -> {
            new ShuffleFetcher(master, "own", directories, REDUCER, inbox).fetch(tasks, (_, _) -> {});
            return Done.DONE;
        });
    }

    private void assertReceivedAll(Future<Done> fetch) throws Exception {
        fetch.get();
        assertThat(received.keySet()).isEqualTo(expected.keySet());
        expected.forEach((task, bytes) -> assertThat(Arrays.mismatch(received.get(task), bytes))
                .as("task %d", task)
                .isEqualTo(-1));
    }

    @Test
    void getsSegmentsOfEverySizeAsTheyAreAnnounced() throws Exception {
        List<Holder> holders = List.of(holder("own"), holder("a"), holder("b"), holder("c"));
        int[] sizes = {0, 1, 1000, 300_000, SLICE - 1, SLICE, SLICE + 1, 3 * SLICE, 5 * SLICE + 17};
        int tasks = 4 * sizes.length;
        Future<Done> fetch = fetch(tasks);
        List<OutputLocation> news = new ArrayList<>();
        for (int task = 0; task < tasks; task++) {
            news.add(map(task, sizes[task % sizes.length], holders.get(task % 4)));
            if (task % 12 == 11) {
                // With every earlier one again, as after a master's restart.
                announcements.add(List.copyOf(news));
            }
        }
        assertReceivedAll(fetch);
        assertThat(readInPlace).hasSize(sizes.length).allMatch(task -> task % 4 == 0);
        assertThat(holders.getFirst().calls()).hasValue(0);
        assertThat(reports).isEmpty();
    }

    @Test
    void smallSegmentsShareCalls() throws Exception {
        Holder holder = holder("a");
        List<OutputLocation> all = new ArrayList<>();
        for (int task = 0; task < 1000; task++) {
            all.add(map(task, 100, holder));
        }
        announcements.add(all);
        assertReceivedAll(fetch(1000));
        assertThat(holder.calls()).hasValueLessThan(30);
    }

    @ParameterizedTest
    @ValueSource(strings = {"own", "other"})
    void anOutputThatIsCutShortIsReportedAndTakenFromItsNewPlace(String node) throws Exception {
        OutputLocation lost = map(0, 3 * SLICE, holder(node));
        try (FileChannel file =
                FileChannel.open(directories.findOutput(lost.attempt()).orElseThrow(), StandardOpenOption.WRITE)) {
            file.truncate(node.equals("own") ? 10 : 2 * SLICE);
        }
        announcements.add(List.of(lost));
        Future<Done> fetch = fetch(1);

        assertThat(reports.take()).isEqualTo(new ReportFetchFailure(REDUCER, List.of(lost.attempt()), true));
        announcements.add(List.of(map(0, 2 * SLICE, holder("new"))));
        assertReceivedAll(fetch);
    }

    @Test
    void aNodeOutOfReachIsReportedWhileOthersAreFetched() throws Exception {
        Listener closed = network.bind(Address.loopback(0));
        closed.close();
        Holder dead = new Holder(new NodeRef("dead", closed.address(), "rack"), new MapOutputs(), new AtomicInteger());
        Holder live = holder("live");
        OutputLocation lost = map(0, 10, dead);
        announcements.add(List.of(lost, map(1, 10, live)));
        Future<Done> fetch = fetch(2);

        assertThat(reports.take()).isEqualTo(new ReportFetchFailure(REDUCER, List.of(lost.attempt()), false));
        await().until(() -> live.calls().get() == 1);
        announcements.add(List.of(map(0, 10, live)));
        assertReceivedAll(fetch);
    }

    @Test
    void anInterruptStopsTheWait() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> new ShuffleFetcher(master, "own", directories, REDUCER, inbox).fetch(1, (_, _) -> {}))
                .isInstanceOf(InterruptedIOException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
