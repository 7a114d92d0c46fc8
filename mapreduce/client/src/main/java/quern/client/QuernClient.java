package quern.client;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import quern.common.cluster.Home;
import quern.common.cluster.MasterClient;
import quern.common.error.QuernException;
import quern.common.job.JobClient;
import quern.common.rpc.Address;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;

/**
 * A connection to a cluster. Threads may share it, and its calls ride out a restart or change of master.
 *
 * {@snippet :
 * try (QuernClient quern = QuernClient.connect()) {
 *     quern.files().writeString("/in/hamlet.txt", "to be or not to be");
 *     quern.submit(JobRequest.of(WordCount.class).input("/in").output("/counts")).await();
 *     System.out.print(quern.files().readString("/counts"));
 * }
 * }
 */
public final class QuernClient implements AutoCloseable {
    private final MasterClient master;
    private final StoreFiles files;
    private final JobClient jobs;

    private QuernClient(MasterClient master) {
        this.master = master;
        files = new StoreFiles(master);
        jobs = new JobClient(master);
    }

    /** Connects to the cluster that the {@code quern} command would use: the current one of {@code QUERN_HOME}. */
    public static QuernClient connect() throws IOException {
        return connect(Home.ofProcess().directory());
    }

    /** Connects to the current cluster of another {@code QUERN_HOME}. */
    public static QuernClient connect(Path quernHome) throws IOException {
        return connect(new Home(quernHome).connect());
    }

    /** Connects to the masters at {@code HOST:PORT[,HOST:PORT]...}, or to any one of them, with a copy of their secret. */
    public static QuernClient connect(String addresses, Path secretFile) throws IOException {
        List<Address> masters = Address.parseAll(addresses);
        return connect(new MasterClient(new Network(Secret.read(secretFile)), masters));
    }

    private static QuernClient connect(MasterClient master) {
        QuernClient client = new QuernClient(master);
        try {
            // A wrong address or secret should show here, and not at some later call.
            client.files.stat("/");
            return client;
        } catch (QuernException e) {
            client.close();
            throw e;
        }
    }

    public StoreFiles files() {
        return files;
    }

    /** Plans the job here, ships its jars and files, and returns once the master has it. It outlives this client. */
    public SubmittedJob submit(JobRequest request) throws IOException {
        return job(request.prepare().submit(jobs));
    }

    /** A job that anybody has submitted. */
    public SubmittedJob job(String id) {
        return new SubmittedJob(jobs, id);
    }

    @Override
    public void close() {
        master.network().close();
    }
}
