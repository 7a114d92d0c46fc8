package quern.bench.scale;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import quern.common.job.JobOptions;
import quern.common.job.JobProtocol;
import quern.common.job.JobSpec;
import quern.common.job.JobStatus;
import quern.common.job.Locality;
import quern.common.job.Program;
import quern.common.job.RunState;
import quern.common.job.StageSpec;
import quern.common.job.StageSpec.Sink;
import quern.common.job.StageSpec.Splitting;
import quern.common.settings.Units;
import quern.common.store.Chunk;
import quern.common.store.WriteProtocol;

/**
 * Runs one job of the MapReduce paper's size against simulated nodes, and prints what it cost the master's thread from
 * submission to publication. A job of 100 maps runs first, to load the master's classes. The one argument is each node's slots, 4 by default.
 */
public final class SchedulerScale {
    private static final int NODES = 2000;
    private static final int RACK_SIZE = 40;
    private static final int MAPS = 200_000;
    private static final int REDUCES = 5000;
    private static final int WARM_UP_REDUCES = 10;
    private static final int CHUNKS_PER_FILE = 100;
    private static final int CHUNK_BYTES = 64 << 20;

    private final TimedMaster master = new TimedMaster();
    private final List<IdealNode> nodes = new ArrayList<>();

    private SchedulerScale(int slots) {
        for (int i = 0; i < NODES; i++) {
            nodes.add(new IdealNode(master, i, "rack" + i / RACK_SIZE, slots));
        }
    }

    public static void main(String[] args) {
        SchedulerScale benchmark = new SchedulerScale(args.length > 0 ? Integer.parseInt(args[0]) : 4);
        for (int file = 0; file < MAPS / CHUNKS_PER_FILE; file++) {
            benchmark.load("/in/" + file);
        }
        benchmark.runJob("/in/0", "/warm-up", WARM_UP_REDUCES);
        benchmark.report(benchmark.runJob("/in", "/out", REDUCES));
    }

    private void load(String path) {
        long write = master.random.nextLong();
        var allocate = new WriteProtocol.AllocateChunks(
                write, CHUNKS_PER_FILE, 1, nodes.getFirst().ref.id(), Set.of());
        List<WriteProtocol.WrittenChunk> chunks = master.call(allocate).placements().stream()
                .map(placement -> replicate(new Chunk(placement.chunk(), CHUNK_BYTES, 0)))
                .toList();
        var file = new WriteProtocol.WrittenFile("", false, 3, chunks);
        master.call(new WriteProtocol.Publish(
                new WriteProtocol.Written(write, List.of(file)), path, WriteProtocol.Mode.CREATE));
    }

    /** One replica on a random node and two in another rack. That is less even than the store's own placement. */
    private WriteProtocol.WrittenChunk replicate(Chunk chunk) {
        int[] racks =
                master.random.ints(0, NODES / RACK_SIZE).distinct().limit(2).toArray();
        int[] places = master.random.ints(0, RACK_SIZE).distinct().limit(3).toArray();
        List<IdealNode> holders = IntStream.range(0, 3)
                .mapToObj(i -> nodes.get(racks[Math.min(i, 1)] * RACK_SIZE + places[i]))
                .toList();
        holders.forEach(node -> node.store(chunk));
        return new WriteProtocol.WrittenChunk(
                chunk, holders.stream().map(node -> node.ref.id()).toList());
    }

    private JobStatus runJob(String input, String output, int reduces) {
        List<StageSpec> stages = List.of(
                new StageSpec("map", List.of(input), Splitting.ORDERED, List.of(), List.of(), Sink.SHUFFLE, 0),
                new StageSpec("reduce", List.of(), Splitting.ORDERED, List.of(0), List.of(), Sink.FILES, 0));
        Program program =
                new Program("Simulated", List.of(input), output, Map.of(), "UTF-8", null, null, List.of(), List.of());
        JobSpec spec =
                new JobSpec("scale", program, stages, "", output, new JobOptions(reduces, 0, 0, false, true, 0, 0));
        master.runFor(5000);
        master.costs.clear();
        String id = master.call(new JobProtocol.SubmitJob(spec, null));
        JobStatus status;
        do {
            status = master.call(new JobProtocol.WatchJob(id, 1000));
        } while (!status.state().ended());
        return status;
    }

    private void report(JobStatus status) {
        int maps = status.stages().getFirst().done();
        if (status.state() != RunState.SUCCEEDED || maps != MAPS) {
            throw new IllegalStateException("The job did not run as planned: " + status);
        }
        System.out.printf("%-16s %10s %10s %12s%n", "event", "count", "total ms", "longest ms");
        master.costs.forEach((kind, cost) -> System.out.printf(
                "%-16s %,10d %,10d %12.1f%n", kind, cost.events, cost.nanos / 1_000_000, cost.longestNanos / 1e6));
        double seconds =
                master.costs.values().stream().mapToLong(cost -> cost.nanos).sum() / 1e9;
        long longest = master.costs.values().stream()
                .mapToLong(cost -> cost.longestNanos)
                .max()
                .orElseThrow();
        System.out.printf(
                "%nAssignments a second of the master's time, all events counted: %,.0f%n", (MAPS + REDUCES) / seconds);
        System.out.printf("Node-local maps: %.2f%%%n", 100.0 * status.locality().getOrDefault(Locality.NODE, 0) / maps);
        System.out.printf("Longest event: %.1f ms%n", longest / 1e6);
        System.out.printf("Simulated time: %s%n", Units.formatDuration(Duration.ofMillis(status.millis())));
    }
}
