package quern.shell.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.Home;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.JobClient;
import quern.common.json.Json;
import quern.common.store.FileProtocol;
import quern.common.store.client.StoreClient;
import quern.shell.console.Console;

/** What commands share: the console, the home, and one connection to the current cluster, opened at first use. */
public final class Session implements AutoCloseable {
    private final Home home;
    private final Console console;
    private @Nullable MasterClient master;
    private @Nullable StoreClient store;

    public Session(Home home, Console console) {
        this.home = home;
        this.console = console;
    }

    public Home home() {
        return home;
    }

    public Console console() {
        return console;
    }

    public synchronized MasterClient master() throws IOException {
        if (master == null) {
            master = home.connect();
        }
        return master;
    }

    /** Connects, and readies the JSON library, on another thread while the command line is still being parsed. */
    public void connectEarly() {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                master().connect();
                var _ = Json.MAPPER.writeValueAsBytes(new FileProtocol.Stat("/"));
            } catch (IOException | RuntimeException e) {
                // The command meets the same failure if it needs the cluster, and reports it.
            }
        });
    }

    public synchronized StoreClient store() throws IOException {
        if (store == null) {
            store = StoreClient.forUser(master());
        }
        return store;
    }

    public JobClient jobs() throws IOException {
        return new JobClient(master());
    }

    /** What the user can do if the failure was to reach the master, with a space before it. */
    synchronized String nextStep(QuernException failure) {
        if (master == null || !failure.getMessage().contains("Cannot reach " + master.address() + ":")) {
            return "";
        }
        return failure.code() == ErrorCode.REFUSED
                ? " Check the address and the secret with 'quern connect HOST:PORT --secret-file FILE'."
                : " Is the cluster running? 'quern cluster start' starts a local one.";
    }

    /** Drops the connection. The next command connects to whichever cluster is current then. */
    public synchronized void disconnect() {
        if (master != null) {
            master.network().close();
        }
        master = null;
        store = null;
    }

    @Override
    public void close() {
        disconnect();
    }
}
