package quern.chunkserver;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.NodeRef;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.common.store.Chunk;
import quern.common.store.FileProtocol.LocateChunks;
import quern.common.store.FileProtocol.Open;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.common.store.NodeProtocol.Heartbeat;
import quern.common.store.NodeProtocol.HistoryMark;
import quern.common.store.NodeProtocol.Join;
import quern.common.store.NodeProtocol.Joined;
import quern.common.store.NodeProtocol.Orders;
import quern.common.store.NodeProtocol.ReportBadReplica;
import quern.common.store.NodeProtocol.ReportReplicas;
import quern.common.store.NodeProtocol.Session;
import quern.common.store.WriteProtocol.AbortWrite;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.common.store.WriteProtocol.Allocation;
import quern.common.store.WriteProtocol.Placement;
import quern.common.store.WriteProtocol.Publish;
import quern.common.store.WriteProtocol.PublishEach;
import quern.common.store.WriteProtocol.RenewWrite;
import quern.common.store.WriteProtocol.StageFiles;
import quern.common.store.WriteProtocol.Written;
import quern.common.store.WriteProtocol.WrittenChunk;
import quern.common.store.WriteProtocol.WrittenFile;

/** The least master that clients and nodes can work with. It repairs nothing: tests give the orders. */
final class FakeMaster {
    private final Map<String, NodeRef> nodes = new LinkedHashMap<>();
    private final Map<String, List<ClusterStatus.Dir>> dirs = new HashMap<>();
    private final Map<String, Set<Long>> held = new HashMap<>();
    private final Map<String, Set<Long>> corrupt = new HashMap<>();
    private final Map<String, Orders> orders = new HashMap<>();
    private final Map<Long, List<WrittenFile>> staged = new HashMap<>();
    private final Map<String, WrittenFile> files = new HashMap<>();
    private final Map<String, Integer> calls = new HashMap<>();
    private final Set<String> reportedBad = new HashSet<>();
    private HistoryMark mark = new HistoryMark("cluster", 1, 0);
    private long nextChunk = 1;

    Routes routes() {
        Routes routes = new Routes()
                .answer(Join.class, this::join)
                .answer(ReportReplicas.class, this::report)
                .answer(Heartbeat.class, this::heartbeat)
                .answer(ReportBadReplica.class, bad -> done(() -> reportedBad.add(bad.node())))
                .answer(AllocateChunks.class, this::allocate)
                .answer(RenewWrite.class, _ -> Done.DONE)
                .answer(AbortWrite.class, _ -> Done.DONE)
                .answer(StageFiles.class, request -> done(() -> stage(request.written())))
                .answer(Publish.class, request -> done(() -> publish(request)))
                .answer(PublishEach.class, request -> {
                    request.written()
                            .files()
                            .forEach(file -> files.put(
                                    request.targets()
                                            .get(Integer.parseInt(file.name()))
                                            .path(),
                                    file));
                    return Map.of();
                })
                .answer(Open.class, request -> locate(request.path()))
                .answer(
                        LocateChunks.class,
                        request -> request.chunks().stream().map(this::holders).toList());
        return routes.through(new Routes.Dispatcher() {
            @Override
            public <R> void dispatch(Request<R> request, Call<R> call) {
                synchronized (FakeMaster.this) {
                    calls.merge(request.getClass().getSimpleName(), 1, Integer::sum);
                    routes.dispatch(request, call);
                }
            }
        });
    }

    private static Done done(Runnable action) {
        action.run();
        return Done.DONE;
    }

    private Joined join(Join join) {
        if (join.seen() != null && !join.seen().clusterId().equals(mark.clusterId())) {
            throw new QuernException(ErrorCode.REFUSED, "It belongs to another cluster.");
        }
        nodes.put(join.node().id(), join.node());
        held.put(join.node().id(), new HashSet<>());
        corrupt.put(join.node().id(), new HashSet<>());
        return new Joined(new Session(join.node().id(), mark.epoch()), mark);
    }

    private Done report(ReportReplicas report) {
        report.replicas().forEach(chunk -> held.get(report.session().node()).add(chunk.id()));
        return Done.DONE;
    }

    private Orders heartbeat(Heartbeat beat) {
        if (beat.session().id() != mark.epoch()) {
            throw new QuernException(ErrorCode.STALE, "Join again.");
        }
        String node = beat.session().node();
        dirs.put(node, beat.dirs());
        for (Chunk chunk : beat.added()) {
            held.get(node).add(chunk.id());
            corrupt.get(node).remove(chunk.id());
        }
        beat.removed().forEach(held.get(node)::remove);
        corrupt.get(node).addAll(beat.corrupt());
        Orders given = Objects.requireNonNullElse(orders.remove(node), new Orders(mark, List.of(), List.of()));
        List<Long> undone = new ArrayList<>(given.deletions());
        undone.removeAll(Set.copyOf(beat.removed()));
        if (!undone.isEmpty()) {
            orders.put(node, new Orders(mark, undone, List.of()));
        }
        return new Orders(given.mark(), undone, given.clones());
    }

    /** Pipelines list nodes in the order in which they first joined, dead or not. */
    private Allocation allocate(AllocateChunks request) {
        int replicas = request.replicas() == 0 ? 3 : request.replicas();
        int minimum = Math.min(2, Math.min(replicas, nodes.size()));
        List<NodeRef> pipeline = nodes.values().stream()
                .filter(node -> !request.excluded().contains(node.id()))
                .sorted(Comparator.comparing(node -> !node.id().equals(request.firstNode())))
                .limit(replicas)
                .toList();
        if (pipeline.size() < minimum) {
            throw new QuernException(ErrorCode.IO, "Too few nodes are live.");
        }
        List<Placement> placements = Stream.generate(() -> new Placement(nextChunk++, pipeline))
                .limit(request.count())
                .toList();
        return new Allocation(placements, minimum, 64 << 20, 200);
    }

    private void stage(Written written) {
        staged.computeIfAbsent(written.write(), _ -> new ArrayList<>()).addAll(written.files());
    }

    private void publish(Publish request) {
        stage(request.written());
        for (WrittenFile file : staged.remove(request.written().write())) {
            files.put(request.path() + (file.name().isEmpty() ? "" : "/" + file.name()), file);
        }
    }

    private List<NodeRef> holders(long chunk) {
        return nodes.values().stream()
                .filter(node -> held.get(node.id()).contains(chunk))
                .toList();
    }

    /** The file with the nodes that its writer named. */
    synchronized LocatedFile locate(String path) {
        List<LocatedChunk> chunks = new ArrayList<>();
        long size = 0;
        for (WrittenChunk written : files.get(path).chunks()) {
            chunks.add(new LocatedChunk(
                    written.chunk(),
                    size,
                    written.nodes().stream().map(nodes::get).toList()));
            size += written.chunk().length();
        }
        return new LocatedFile(path, size, 3, chunks);
    }

    synchronized void order(String node, List<Long> deletions, List<LocatedChunk> clones) {
        orders.put(node, new Orders(mark, deletions, clones));
    }

    synchronized void restartAs(HistoryMark newMark) {
        mark = newMark;
        held.values().forEach(Set::clear);
        corrupt.values().forEach(Set::clear);
    }

    synchronized Set<Long> held(String node) {
        return Set.copyOf(held.get(node));
    }

    synchronized Set<Long> corrupt(String node) {
        return Set.copyOf(corrupt.get(node));
    }

    synchronized Set<String> nodesReportedBad() {
        return Set.copyOf(reportedBad);
    }

    synchronized List<ClusterStatus.DirState> dirStates(String node) {
        return dirs.get(node).stream().map(ClusterStatus.Dir::state).toList();
    }

    synchronized int callsOf(Class<?> request) {
        return calls.getOrDefault(request.getSimpleName(), 0);
    }
}
