package quern.master.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.NodeRef;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.rpc.Request;
import quern.common.settings.Settings;
import quern.common.store.Chunk;
import quern.common.store.FileProtocol.Open;
import quern.common.store.LocatedChunk;
import quern.common.store.NodeProtocol.ReportBadReplica;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.common.store.WriteProtocol.Allocation;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.WriteProtocol.Placement;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenChunk;
import quern.common.store.WriteProtocol.WrittenFile;
import quern.master.loop.Component;
import quern.master.loop.Environment;
import quern.master.scheduler.JobStore;
import quern.master.sim.SimProcess.Weather;
import quern.master.store.Store;

/** The real store's logic with fake chunk servers, and a client for scenarios that go one call at a time. */
public final class SimCluster {
    private static final long PATIENCE_MILLIS = 300_000;

    /** Every chunk that a node was told to copy, in order. */
    final List<Long> clonesOrdered = new ArrayList<>();

    BiConsumer<SimChunkServer, Long> beforeDeletion = (_, _) -> {};

    private final Timeline timeline;
    private final SimMaster master;
    private final Map<String, SimChunkServer> nodes = new LinkedHashMap<>();
    private final SimProcess client;
    private Weather weather = Weather.CALM;
    private Store store;

    public SimCluster(long seed, Settings settings) {
        this(seed, settings, (_, _) -> List.of());
    }

    /** The master runs these components too, after the store. */
    public SimCluster(long seed, Settings settings, BiFunction<Environment, JobStore, List<Component>> more) {
        timeline = new Timeline(seed);
        master = new SimMaster(timeline, environment -> {
            store = new Store(
                    environment, settings, new ClusterStatus.Master(Address.loopback(1), true, 0, "/master", null));
            return Stream.concat(Stream.of(store), more.apply(environment, store.jobs()).stream())
                    .toList();
        });
        client = new SimProcess(timeline, master, () -> Weather.CALM);
    }

    /** Adds nodes, dealt out over the racks, and lets them join. */
    public SimCluster withNodes(int count, int racks) {
        for (int i = 0; i < count; i++) {
            int number = nodes.size();
            addNode(new NodeRef("n" + number, new Address("host" + number, 1), "rack" + number % racks));
        }
        timeline.runFor(100);
        return this;
    }

    public SimChunkServer addNode(NodeRef ref) {
        SimChunkServer node = new SimChunkServer(this, ref);
        nodes.put(ref.id(), node);
        node.start();
        return node;
    }

    public Timeline timeline() {
        return timeline;
    }

    public SimMaster master() {
        return master;
    }

    /** Of the master that runs now. */
    public JobStore jobStore() {
        return store.jobs();
    }

    public List<SimChunkServer> nodes() {
        return List.copyOf(nodes.values());
    }

    public SimChunkServer node(String id) {
        return nodes.get(id);
    }

    /** The nodes whose disk has a good copy, running or not. */
    public List<SimChunkServer> holders(long chunk) {
        return nodes.values().stream().filter(node -> node.holdsIntact(chunk)).toList();
    }

    public List<Long> clonesOrdered() {
        return clonesOrdered;
    }

    public int replicasOnDisk() {
        return nodes.values().stream().mapToInt(node -> node.chunks().size()).sum();
    }

    public void setWeather(Weather next) {
        weather = next;
    }

    public SimProcess newProcess() {
        return new SimProcess(timeline, master, () -> weather);
    }

    /** Sends a chunk down its pipeline. The result names the nodes that took it. */
    public WrittenChunk seal(Placement placement, int length) {
        Chunk chunk = new Chunk(placement.chunk(), length, timeline.random().nextInt());
        List<String> sealed = new ArrayList<>();
        for (NodeRef target : placement.pipeline()) {
            if (node(target.id()).seal(chunk)) {
                sealed.add(target.id());
            }
        }
        return new WrittenChunk(chunk, sealed);
    }

    /** Tries the replicas in turn and reports the bad ones, as a reader does. Says whether one was good. */
    public boolean read(SimProcess reader, LocatedChunk located) {
        for (NodeRef source : located.nodes()) {
            if (node(source.id()).isReachable()) {
                if (node(source.id()).holdsIntact(located.chunk().id())) {
                    return true;
                }
                reader.send(new ReportBadReplica(located.chunk().id(), source.id()), _ -> {}, _ -> {});
            }
        }
        return false;
    }

    /** Runs the simulation until the answer comes. */
    public <R> R call(Request<R> request) {
        CompletableFuture<R> answer = send(request);
        assertThat(timeline.runUntil(answer::isDone, PATIENCE_MILLIS))
                .as("an answer to %s", request)
                .isTrue();
        return Futures.await(answer);
    }

    public <R> CompletableFuture<R> send(Request<R> request) {
        CompletableFuture<R> answer = new CompletableFuture<>();
        client.call(request, answer::complete, answer::completeExceptionally);
        return answer;
    }

    public ClusterStatus status() {
        return call(new GetStatus());
    }

    /** A file for the write, with its chunks sealed. */
    public WrittenFile upload(long write, String name, int replicas, int chunks, int chunkBytes) {
        Allocation allocation = call(new AllocateChunks(write, chunks, replicas, null, Set.of()));
        return new WrittenFile(
                name,
                false,
                replicas,
                allocation.placements().stream()
                        .map(placement -> seal(placement, chunkBytes))
                        .toList());
    }

    /** Creates a file, and returns the ids of its chunks. */
    public List<Long> put(String path, int replicas, int chunks, int chunkBytes) {
        return put(path, Mode.CREATE, replicas, chunks, chunkBytes);
    }

    public List<Long> put(String path, Mode mode, int replicas, int chunks, int chunkBytes) {
        long write = timeline.random().nextLong();
        WrittenFile file = upload(write, "", replicas, chunks, chunkBytes);
        call(new Publish(new Written(write, List.of(file)), path, mode));
        return file.chunks().stream().map(written -> written.chunk().id()).toList();
    }

    public List<Long> chunksOf(String path) {
        return call(new Open(path)).chunks().stream()
                .map(located -> located.chunk().id())
                .toList();
    }

    public void restartMaster() {
        master.crash();
        master.start();
    }
}
