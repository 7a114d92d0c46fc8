package quern.chunkserver;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.chunkserver.storage.Disk;
import quern.chunkserver.storage.LocalDisk;
import quern.chunkserver.storage.Pools;
import quern.chunkserver.storage.ReplicaStore;
import quern.chunkserver.storage.Volumes;
import quern.common.cluster.Backups;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.cluster.OperatorProtocol.Backup;
import quern.common.cluster.OperatorProtocol.KeepBackup;
import quern.common.cluster.Reachability;
import quern.common.cluster.Reachability.WhoIsThere;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Done;
import quern.common.rpc.Routes;
import quern.common.settings.ChunkServerSettings;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.client.StoreClient;

/** The half of a node that keeps replicas. It serves as soon as it has read its directories, with or without a master. */
public final class ChunkServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChunkServer.class);

    private final ReplicaStore store;
    private final NodeRef node;
    private final WriteService writes;
    private final ReadService reads;
    private final Cloner cloner;
    private final MasterLink link;
    /** A thread each for the master, the scrubber, the directories and backups. */
    private final ExecutorService background = Pools.fixed("chunk-server", 4);

    private ChunkServer(
            MasterClient master, List<Path> dirs, Address advertised, String rack, Settings settings, Disk disk) {
        Semaphore urgentNews = new Semaphore(0);
        store = new ReplicaStore(dirs, disk, settings, urgentNews::release);
        node = new NodeRef(store.volumes().nodeId(), advertised, rack);
        int threads = 4 * dirs.size();
        writes = new WriteService(store, master.network(), threads);
        reads = new ReadService(store, threads);
        Throttle repairRate = new Throttle(settings.get(ChunkServerSettings.REPAIR_RATE));
        cloner = new Cloner(store, new StoreClient(master), repairRate, urgentNews::release);
        KnownMasters knownMasters = new KnownMasters(master, this::onlineDirectories);
        link = new MasterLink(
                master, knownMasters, node, store, cloner, settings.get(ChunkServerSettings.HEARTBEAT), urgentNews);
    }

    /** Locks and reads the directories, adds the chunk server's routes, and joins the master in the background. */
    public static ChunkServer start(
            MasterClient master, List<Path> dirs, Address advertised, String rack, Settings settings, Routes routes) {
        return start(master, dirs, advertised, rack, settings, routes, new LocalDisk());
    }

    static ChunkServer start(
            MasterClient master,
            List<Path> dirs,
            Address advertised,
            String rack,
            Settings settings,
            Routes routes,
            Disk disk) {
        ChunkServer server = new ChunkServer(master, dirs, advertised, rack, settings, disk);
        server.writes.addRoutes(routes);
        server.reads.addRoutes(routes);
        Reachability.serveProbes(routes.answer(WhoIsThere.class, _ -> server.node.id()), master.network());
        routes.on(KeepBackup.class, server.background, (request, call) -> {
            server.keepBackup(master, request.backup());
            call.reply(Done.DONE);
        });
        server.background.execute(server.link);
        server.background.execute(new Scrubber(server.store, settings));
        server.background.execute(() -> server.maintain(settings));
        return server;
    }

    private void keepBackup(MasterClient master, Backup backup) throws IOException {
        Path directory =
                onlineDirectories().stream().findFirst().orElseThrow(() -> new IOException("No directory is online."));
        Backups.keep(master, backup, directory.resolve(Volumes.BACKUPS));
    }

    private void maintain(Settings settings) {
        try {
            while (true) {
                Thread.sleep(settings.get(ChunkServerSettings.HEARTBEAT));
                writes.dropIdle(settings.get(StoreSettings.WRITE_LEASE));
                store.volumes().maintain();
            }
        } catch (InterruptedException stopping) {
            LOG.debug("Node {} is stopping.", node.id());
        }
    }

    public NodeRef node() {
        return node;
    }

    /** The directories that work just now. The worker keeps files of its own in them. */
    public List<Path> onlineDirectories() {
        return store.volumes().onlineDirectories();
    }

    /** Completes once the master knows the node's replicas. Fails if the master refuses the node. */
    public CompletableFuture<Done> joined() {
        return link.joined().copy();
    }

    /** Completes with the reason if the node has given up for good, and its process should end. */
    public CompletableFuture<QuernException> failure() {
        return link.refusal().copy();
    }

    /** Close the listener first. */
    @Override
    public void close() {
        Pools.interrupt(background);
        cloner.close();
        writes.close();
        reads.close();
        store.close();
    }
}
