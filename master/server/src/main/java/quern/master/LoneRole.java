package quern.master;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import quern.common.cluster.Masters;
import quern.common.cluster.Masters.GetMasters;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Routes;
import quern.master.journal.RocksJournal;
import quern.master.loop.MasterLoop;

/** The only master: one reign over its own journal. */
final class LoneRole implements Role {
    private final RocksJournal journal;
    private final Reign reign;

    LoneRole(Reign.Seat seat) throws IOException {
        journal = RocksJournal.open(seat.dir().journal());
        try {
            reign = new Reign(seat, journal, journal, MasterLoop::halt);
        } catch (IOException | RuntimeException e) {
            journal.close();
            throw e;
        }
        Address self = seat.self().address();
        reign.routes().answer(GetMasters.class, _ -> new Masters(seat.self(), self, 0, List.of(self), true));
    }

    @Override
    public Routes routes() {
        return reign.routes();
    }

    @Override
    public CompletableFuture<QuernException> failure() {
        return new CompletableFuture<>();
    }

    @Override
    public void close() {
        reign.close();
        journal.close();
    }
}
