package quern.master;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.OperatorProtocol.ReadBackup;
import quern.common.cluster.OperatorProtocol.TakeBackup;
import quern.common.rpc.Call;
import quern.common.rpc.Network;
import quern.common.rpc.Request;
import quern.common.rpc.Routes;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.WriteProtocol.AllocateChunks;
import quern.master.backup.BackupService;
import quern.master.journal.Journal;
import quern.master.journal.JournalReserve;
import quern.master.journal.MasterDirectory;
import quern.master.journal.Records;
import quern.master.loop.Component;
import quern.master.loop.Environment;
import quern.master.loop.MasterLoop;
import quern.master.scheduler.Scheduler;
import quern.master.store.Store;
import quern.master.web.access.TokenTable;

/** The store and the scheduler on one loop, from loading the journal until the master stops or no longer leads. */
final class Reign implements AutoCloseable {
    /** What every reign of one master has in common. */
    record Seat(Network network, MasterDirectory dir, ClusterStatus.Master self, Settings settings) {
        List<Component> components(Environment environment) {
            Store store = new Store(environment, settings, self);
            return List.of(store, new Scheduler(environment, settings, store.jobs()), new TokenTable(environment));
        }
    }

    private final MasterLoop loop;
    private final BackupService backups;
    private final Routes routes;

    Reign(Seat seat, Journal journal, Records records, Consumer<Throwable> onFailure) throws IOException {
        JournalReserve reserve = new JournalReserve(seat.dir().path(), seat.settings());
        loop = MasterLoop.start(journal, seat::components, onFailure);
        Routes unguarded = loop.routes();
        backups = new BackupService(
                records,
                reserve,
                seat.network(),
                seat.dir().backups(),
                unguarded,
                seat.settings().get(StoreSettings.BACKUP_INTERVAL));
        routes = guard(unguarded, reserve);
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

    /** Routes for the requests that any reign takes, all to one dispatcher. This also loads the classes of one. */
    static Routes routesTo(Routes.Dispatcher dispatcher, Seat seat) {
        try (MasterLoop blank = MasterLoop.start(Journal.NONE, seat::components)) {
            return blank.routes()
                    .through(dispatcher)
                    .on(TakeBackup.class, dispatcher::dispatch)
                    .on(ReadBackup.class, dispatcher::dispatch);
        }
    }

    Routes routes() {
        return routes;
    }

    @Override
    public void close() {
        loop.close();
        backups.close();
    }
}
