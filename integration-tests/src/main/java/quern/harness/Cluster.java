package quern.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quern.common.io.FileTrees;
import quern.common.rpc.Address;
import quern.shell.cluster.ClusterDirectory;
import quern.shell.cluster.Processes;

/** A local cluster of real processes, and the command that talks to it. Closing it kills them and deletes its home. */
public final class Cluster extends Quern implements AutoCloseable {
    private static @Nullable Cluster shared;

    private final Thread atExit = new Thread(this::destroy);

    private Cluster(Path home) {
        super(home);
        Runtime.getRuntime().addShutdownHook(atExit);
    }

    /** One default cluster for all tests that harm no process and keep to paths of their own. Do not close it. */
    public static synchronized Cluster shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** Starts a cluster in a new temporary home, with any of the options of {@code cluster start}. */
    public static Cluster start(Object... options) {
        Cluster cluster = unstarted();
        try {
            cluster.startMissing(options);
            return cluster;
        } catch (RuntimeException | AssertionError e) {
            cluster.close();
            throw e;
        }
    }

    /** A new temporary home, for a caller that runs {@code cluster start} itself. */
    public static Cluster unstarted() {
        try {
            return new Cluster(Files.createTempDirectory("quern-cluster"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts whatever is down, and returns when all are ready. Options may add masters, nodes or disks. */
    public void startMissing(Object... options) {
        var _ = Installation.launcher();
        ok(Stream.concat(Stream.of("cluster", "start"), Stream.of(options)).toArray());
    }

    /** The first master, which by default is the only one. */
    public Daemon master() {
        return daemons().getFirst();
    }

    public List<Daemon> masters() {
        return daemons().stream().filter(Daemon::isMaster).toList();
    }

    /** The master that leads now. */
    public Daemon leader() {
        Address leader = leaderAddress();
        return masters().stream()
                .filter(master -> master.address().equals(leader))
                .findFirst()
                .orElseThrow();
    }

    public List<Daemon> nodes() {
        return daemons().stream().filter(daemon -> !daemon.isMaster()).toList();
    }

    /** The node that status, stat and a job's attempts know by this id. */
    public Daemon node(String id) {
        return nodes().stream()
                .filter(node -> node.status().id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    /** Kills the masters, the nodes and their children with signal 9. */
    public void killAll() {
        Processes.kill(daemons().stream()
                .flatMap(daemon -> daemon.process().stream())
                .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                .toList());
    }

    private synchronized List<Daemon> daemons() {
        try (ClusterDirectory directory = new ClusterDirectory(home())) {
            return directory.members().stream()
                    .map(member -> new Daemon(this, member))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        var _ = Thread.interrupted(); // A test that timed out must still clean up.
        Runtime.getRuntime().removeShutdownHook(atExit);
        // The logs land in the test's report.
        daemons().forEach(daemon -> System.out.println("== " + daemon + "\n" + daemon.log()));
        destroy();
    }

    private void destroy() {
        killAll();
        try {
            FileTrees.delete(home().directory());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
