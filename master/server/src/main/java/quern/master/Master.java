package quern.master;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.Reachability;
import quern.common.io.DirectoryLock;
import quern.common.io.DurableFiles;
import quern.common.rpc.Call;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.master.backup.BackupFile;
import quern.master.backup.BackupService;
import quern.master.journal.JournalReserve;
import quern.master.journal.RocksJournal;
import quern.master.loop.MasterLoop;
import quern.master.scheduler.Scheduler;
import quern.master.store.Store;
import quern.master.web.access.TokenTable;

/** A running master: the store and the scheduler on one loop, over the journal in its directory. */
public final class Master implements AutoCloseable {
    private static final String JOURNAL = "journal";

    private final DirectoryLock lock;
    private final RocksJournal journal;
    private final MasterLoop loop;
    private final BackupService backups;
    private final Listener listener;

    private Master(
            DirectoryLock lock,
            RocksJournal journal,
            Network network,
            Path dir,
            Listener listener,
            @Nullable String web,
            Settings settings)
            throws IOException {
        JournalReserve reserve = new JournalReserve(dir, settings);
        this.lock = lock;
        this.journal = journal;
        this.listener = listener;
        ClusterStatus.Master self = new ClusterStatus.Master(
                listener.address(),
                true,
                ProcessHandle.current().pid(),
                dir.toAbsolutePath().toString(),
                web);
        loop = MasterLoop.start(journal, environment -> {
            Store store = new Store(environment, settings, self);
            return List.of(store, new Scheduler(environment, settings, store.jobs()), new TokenTable(environment));
        });
        Routes routes = loop.routes();
        Reachability.serveProbes(routes, network);
        backups = new BackupService(
                journal, reserve, network, dir.resolve("backups"), routes, settings.get(StoreSettings.BACKUP_INTERVAL));
        listener.serve(guard(routes, reserve));
    }

    /** Refuses incomplete requests; and new chunks, and so new data, while the disk is short. */
    private static Routes guard(Routes routes, JournalReserve reserve) {
        return routes.through(new Routes.Dispatcher() {
                    @Override
                    public <R> void dispatch(Request<R> request, Call<R> call) {
                        RequiredFields.check(request);
                        if (request instanceof AllocateChunks) {
                            reserve.check();
                        }
                        routes.dispatch(request, call);
                    }
                })
                .onDisconnect(routes::disconnected);
    }

    /** Returns when it is serving on the listener. An empty directory makes a new cluster. */
    public static Master start(Network network, Path dir, Listener listener, @Nullable String web, Settings settings)
            throws IOException {
        DurableFiles.createDirectories(dir);
        DirectoryLock lock = DirectoryLock.acquire(dir);
        RocksJournal journal = null;
        try {
            journal = RocksJournal.open(dir.resolve(JOURNAL));
            return new Master(lock, journal, network, dir, listener, web, settings);
        } catch (IOException | RuntimeException e) {
            if (journal != null) {
                journal.close();
            }
            lock.close();
            throw e;
        }
    }

    /** Fills a directory that has no journal from a backup, for {@link #start}. Returns the cluster's secret. */
    public static Secret restore(Path backup, Path dir) throws IOException {
        DurableFiles.createDirectories(dir);
        try (var _ = DirectoryLock.acquire(dir)) {
            return BackupFile.restore(backup, dir.resolve(JOURNAL));
        }
    }

    /** Closes the listener too. */
    @Override
    public void close() throws IOException {
        listener.close();
        backups.close();
        loop.close();
        journal.close();
        lock.close();
    }
}
