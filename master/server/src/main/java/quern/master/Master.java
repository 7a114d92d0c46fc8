package quern.master;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.Reachability;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DirectoryLock;
import quern.common.io.DurableFiles;
import quern.common.metrics.Metering;
import quern.common.rpc.Address;
import quern.common.rpc.Listener;
import quern.common.rpc.Network;
import quern.common.rpc.Routes;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.master.backup.BackupFile;
import quern.master.consensus.GroupDirectory;
import quern.master.consensus.MasterGroup;
import quern.master.history.History;
import quern.master.journal.MasterDirectory;

/** A running master, alone or as one of several. */
public final class Master implements AutoCloseable {
    /**
     * Where others find it.
     *
     * @param masters all of them, this one included, or none if it is alone
     * @param web the URL of its HTTP server
     */
    public record Place(
            Address address,
            List<Address> masters,
            @Nullable String web) {
        public Place {
            if (!masters.isEmpty() && !masters.contains(address)) {
                throw new QuernException(
                        ErrorCode.USAGE,
                        "--masters lacks this master's own address, " + address
                                + ". Add it, or say with --advertise which of them this is.");
            }
            if (Set.copyOf(masters).size() < masters.size()) {
                throw new QuernException(ErrorCode.USAGE, "--masters names an address twice.");
            }
            if (masters.size() > 1 && masters.size() < MasterGroup.MIN_MEMBERS) {
                throw new QuernException(
                        ErrorCode.USAGE, "Two masters would stop when either does. Run one, or three or more.");
            }
        }
    }

    private final DirectoryLock lock;
    private final Role role;
    private final Listener listener;

    private Master(DirectoryLock lock, Role role, Listener listener, Network network) {
        this.lock = lock;
        this.role = role;
        this.listener = listener;
        Reachability.serveProbes(role.routes(), network);
        listener.serve(Metering.ofMaster(role.routes()));
    }

    /**
     * Returns when it answers on the listener, which for one of several is before they have a leader. Empty
     * directories make a new cluster.
     */
    public static Master start(Network network, Path dir, Listener listener, Place place, Settings settings)
            throws IOException {
        MasterDirectory directory = new MasterDirectory(dir.toAbsolutePath());
        ClusterStatus.Master self = new ClusterStatus.Master(
                place.address(),
                true,
                ProcessHandle.current().pid(),
                directory.path().toString(),
                place.web());
        Reign.Seat seat = new Reign.Seat(network, directory, self, settings);
        DurableFiles.createDirectories(dir);
        DirectoryLock lock = DirectoryLock.acquire(dir);
        try {
            if (place.masters().size() > 1) {
                return new Master(lock, new GroupRole(seat, place.masters()), listener, network);
            }
            if (isInGroup(directory)) {
                throw new QuernException(
                        ErrorCode.INVALID,
                        dir + " belongs to one of several masters. Start it with --masters."
                                + " If the others are gone for good, first run it once with --recover.");
            }
            return new Master(lock, new LoneRole(seat), listener, network);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private static boolean isInGroup(MasterDirectory dir) throws IOException {
        return !dir.hasJournal() && Files.exists(dir.group()) && new GroupDirectory(dir).holdsState();
    }

    /** Fills a directory that has no metadata from a backup, for {@link #start}. Returns the cluster's secret. */
    public static Secret restore(Path backup, Path dir) throws IOException {
        MasterDirectory directory = new MasterDirectory(dir.toAbsolutePath());
        DurableFiles.createDirectories(dir);
        try (var _ = DirectoryLock.acquire(dir)) {
            if (directory.hasJournal() || isInGroup(directory)) {
                throw new QuernException(
                        ErrorCode.ALREADY_EXISTS,
                        dir + " already holds a master's metadata."
                                + " Leave out --from-backup to use it, or restore into an empty directory.");
            }
            return BackupFile.restore(backup, directory);
        }
    }

    /** Takes a stopped master out of its group, with all that it has. It can then run alone, or found a new group. */
    public static void recover(Path dir) throws IOException {
        MasterDirectory directory = new MasterDirectory(dir.toAbsolutePath());
        if (!isInGroup(directory)) {
            throw new QuernException(ErrorCode.INVALID, dir + " holds no metadata of a group of masters.");
        }
        try (var _ = DirectoryLock.acquire(dir)) {
            new GroupDirectory(directory)
                    .dissolve(History.hold("This metadata was recovered from one master of several, which may have"
                            + " lacked the latest changes."));
        }
    }

    Routes routes() {
        return role.routes();
    }

    /** Completes if this master cannot go on, and should be closed. */
    public CompletableFuture<QuernException> failure() {
        return role.failure();
    }

    /** Hands over if it leads, and closes the listener too. */
    @Override
    public void close() throws IOException {
        role.resign();
        listener.close();
        role.close();
        lock.close();
    }
}
