package quern.bench.scale;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.MasterClient;
import quern.common.cluster.OperatorProtocol.TakeBackup;
import quern.common.rpc.Futures;
import quern.common.settings.Units;
import quern.common.store.Chunk;
import quern.common.store.FileProtocol.Copy;
import quern.common.store.FileProtocol.MeasureUsage;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.FileProtocol.Usage;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenChunk;
import quern.common.store.WriteProtocol.WrittenFile;
import quern.harness.Cluster;

/**
 * Fills a real master with a million files of one chunk and three replicas each, kills it, and measures its restart
 * and its heap. The nodes are stand-ins that list replicas and store nothing.
 */
public final class MillionFiles {
    private static final int DIRECTORIES = 1000;
    private static final int FILES_PER_DIRECTORY = 1000;
    private static final int FILE_BYTES = 1024;
    private static final Duration PROBE_PAUSE = Duration.ofMillis(5);

    private final Cluster cluster;
    private final MasterClient master;
    private final List<ListedNode> nodes;
    private final List<Chunk> chunks = new ArrayList<>();

    private MillionFiles(Cluster cluster) throws IOException {
        this.cluster = cluster;
        master = cluster.session().master();
        nodes = IntStream.range(0, 3)
                .mapToObj(number -> new ListedNode(master, number))
                .toList();
    }

    public static void main(String[] args) throws IOException {
        try (Cluster cluster =
                Cluster.start("--nodes", 1, "--set", "node-timeout=10m", "--set", "backup-interval=1d")) {
            new MillionFiles(cluster).run();
        }
    }

    private void run() throws IOException {
        String realNode = cluster.nodes().getFirst().status().id();
        cluster.ok("drain", realNode);
        cluster.nodes().getFirst().kill();
        nodes.forEach(node -> node.join(List.of()));
        IntStream.range(0, DIRECTORIES).forEach(this::publishDirectory);

        cluster.master().kill();
        long start = System.nanoTime();
        Process restarted = cluster.master().start();
        Usage usage = master.call(new MeasureUsage("/"));
        System.out.printf(
                "Serving %,d files %s after a restart, having used %s of processor time%n",
                usage.files(),
                since(start),
                Units.formatDuration(restarted.info().totalCpuDuration().orElseThrow()));
        probed("Taking in every replica", () -> nodes.forEach(node -> node.join(chunks)));
        ClusterStatus.Chunks health = master.call(new GetStatus()).chunks();
        if (!health.equals(new ClusterStatus.Chunks(chunks.size(), 0, 0))) {
            throw new IllegalStateException("The master should know every replica, but says " + health);
        }
        System.out.printf("Heap after a full collection: %s%n", Units.formatSize(liveHeapBytes()));
        probed("A backup", () -> master.call(new TakeBackup()));
        probed("Copying every file", () -> master.call(new Copy("/data", "/copy", false)));
    }

    private void publishDirectory(int number) {
        long write = number;
        List<String> holders = nodes.stream().map(ListedNode::id).toList();
        List<Chunk> sealed =
                master.call(new AllocateChunks(write, FILES_PER_DIRECTORY, 0, null, Set.of())).placements().stream()
                        .map(placement -> new Chunk(placement.chunk(), FILE_BYTES, Long.hashCode(placement.chunk())))
                        .toList();
        List<WrittenFile> files = sealed.stream()
                .map(chunk -> new WrittenFile(
                        "events-" + Chunk.name(chunk.id()) + ".log",
                        false,
                        0,
                        List.of(new WrittenChunk(chunk, holders))))
                .toList();
        master.call(new Publish(new Written(write, files), "/data/day-" + number, Mode.CREATE));
        nodes.forEach(node -> node.heartbeat(sealed));
        chunks.addAll(sealed);
    }

    /** Times the work, and the small reads of another client meanwhile. */
    private void probed(String title, Runnable work) {
        long start = System.nanoTime();
        CompletableFuture<Void> done = CompletableFuture.runAsync(work);
        List<Duration> waits = new ArrayList<>();
        do {
            long asked = System.nanoTime();
            master.call(new Stat("/data"));
            waits.add(Duration.ofNanos(System.nanoTime() - asked));
            Futures.backOff(PROBE_PAUSE);
        } while (!done.isDone());
        Futures.await(done);
        Collections.sort(waits);
        System.out.printf(
                "%s: %s; a stat meanwhile took %s in the median and %s at worst%n",
                title,
                since(start),
                Units.formatDuration(waits.get(waits.size() / 2)),
                Units.formatDuration(waits.getLast()));
    }

    private long liveHeapBytes() throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String pid = Long.toString(cluster.master().process().orElseThrow().pid());
        Process histogram = new ProcessBuilder(jcmd, pid, "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String output = new String(histogram.getInputStream().readAllBytes(), UTF_8);
        Matcher total = Pattern.compile("Total +\\d+ +(\\d+)").matcher(output);
        if (!total.find()) {
            throw new IOException("jcmd gave no histogram: " + output);
        }
        return Long.parseLong(total.group(1));
    }

    private static String since(long startNanos) {
        return Units.formatDuration(Duration.ofNanos(System.nanoTime() - startNanos));
    }
}
