package quern.worker;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import quern.chunkserver.ChunkServer;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.QuernException;
import quern.common.metrics.Metering;
import quern.common.rpc.Address;
import quern.common.rpc.Listener;
import quern.common.rpc.Routes;
import quern.common.settings.Settings;
import quern.common.settings.WorkerSettings;
import quern.worker.disk.WorkDirectories;
import quern.worker.log.LogStore;
import quern.worker.runner.RunnerFactory;
import quern.worker.shuffle.MapOutputs;
import quern.worker.slot.SlotContext;
import quern.worker.slot.StoreStorage;

/** A chunk server and a worker in one process, on one port. */
public final class Node implements AutoCloseable {
    private static final long MAX_LOG_BYTES = 1L << 30;
    private static final int READERS_PER_DISK = 4;

    private final Listener listener;
    private final ChunkServer chunks;
    private final WorkDirectories directories;
    private final ScheduledExecutorService readers;
    private final Worker worker;

    private Node(MasterClient master, Listener listener, ChunkServer chunks, Routes routes, Settings settings)
            throws IOException {
        this.listener = listener;
        this.chunks = chunks;
        List<Path> disks = chunks.onlineDirectories();
        directories = WorkDirectories.create(
                disks.stream().map(disk -> disk.resolve("work")).toList());
        SlotContext context =
                new SlotContext(master, new StoreStorage(master, chunks.node()), chunks.node(), directories, settings);
        RunnerFactory runners = RunnerFactory.processes(context, Worker.slotCount(settings));

        readers = Executors.newScheduledThreadPool(
                READERS_PER_DISK * disks.size(),
                Thread.ofPlatform().name("reader-", 0).daemon().factory());
        MapOutputs outputs = new MapOutputs();
        outputs.route(routes, readers);
        Duration retention = settings.get(WorkerSettings.LOG_RETENTION);
        LogStore logs = new LogStore(disks.getFirst().resolve("task-logs"), retention, MAX_LOG_BYTES);
        logs.route(routes, readers);
        readers.scheduleWithFixedDelay(logs::expire, 1, 1, TimeUnit.MINUTES);
        listener.serve(Metering.ofNode(routes, chunks.node().id()));
        worker = new Worker(context, runners, outputs, logs);
    }

    /**
     * Starts serving on the listener. The node keeps trying to reach the master, for as long as it takes.
     *
     * @param advertised where others reach the listener
     */
    public static Node start(
            MasterClient master, Listener listener, Address advertised, List<Path> dirs, String rack, Settings settings)
            throws IOException {
        Routes routes = new Routes();
        ChunkServer chunks = ChunkServer.start(master, dirs, advertised, rack, settings, routes);
        try {
            return new Node(master, listener, chunks, routes, settings);
        } catch (IOException | RuntimeException e) {
            chunks.close();
            throw e;
        }
    }

    public NodeRef ref() {
        return chunks.node();
    }

    /** Completes once the master knows the node's replicas and may give it tasks. */
    public CompletableFuture<?> ready() {
        return chunks.joined().thenCompose(_ -> worker.enlisted());
    }

    /** Completes with what ends the node for good, such as a master of another cluster. */
    public CompletableFuture<QuernException> failure() {
        return chunks.failure();
    }

    @Override
    public void close() {
        worker.close();
        listener.close();
        readers.shutdownNow();
        directories.deleteAll();
        chunks.close();
    }
}
