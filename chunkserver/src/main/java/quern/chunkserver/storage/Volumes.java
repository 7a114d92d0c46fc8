package quern.chunkserver.storage;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.ClusterStatus.Dir;
import quern.common.cluster.ClusterStatus.DirState;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DirectoryLock;
import quern.common.io.DurableFiles;
import quern.common.settings.Settings;
import quern.common.store.NodeProtocol.HistoryMark;

/**
 * A node's directories: which are online, whose they are, and when an empty one may be filled.
 *
 * <p>A directory that the node has filled before and that now has no identity may be the mount point of a missing
 * disk. It stays offline, untouched, until the identity is back or the operator puts a file named {@code adopt} in it.
 */
public final class Volumes {

    public static final String BACKUPS = "backups";

    private static final Logger LOG = LoggerFactory.getLogger(Volumes.class);
    private static final String ADOPT = "adopt";
    private static final List<String> OWN_NAMES =
            List.of(Identity.FILE, Volume.CHUNKS, Volume.PACKS, Volume.INCOMING, BACKUPS, "work", "task-logs");

    /** Keeps a failing disk from coming and going all the time. */
    private static final int CHECKS_PER_RETRY = 10;

    private final List<Path> directories;
    private final Disk disk;
    private final ReplicaIndex index;
    private final Settings settings;
    private final Consumer<Replica> found;
    private final Map<Path, Volume> online = new ConcurrentHashMap<>();
    private final Map<Path, String> offlineBecause = new LinkedHashMap<>();
    private final Object identityLock = new Object();
    private volatile Identity identity;
    private int checks;

    Volumes(List<Path> directories, Disk disk, ReplicaIndex index, Settings settings, Consumer<Replica> found) {
        this.directories = directories.stream()
                .map(path -> path.toAbsolutePath().normalize())
                .distinct()
                .toList();
        this.disk = disk;
        this.index = index;
        this.settings = settings;
        this.found = found;
        identity = recallIdentity(this.directories);
    }

    private static Identity recallIdentity(List<Path> directories) {
        List<Identity> copies = directories.stream()
                .map(Identity::read)
                .filter(Objects::nonNull)
                .toList();
        return copies.stream()
                .max(Comparator.comparingLong(Identity::position))
                .orElseGet(Identity::ofNewNode)
                .including(copies.stream().flatMap(copy -> copy.directories().stream()));
    }

    /** Fails if a directory is in use or another node's, or if none can be used. */
    void open() {
        try {
            directories.forEach(this::requireOwn);
            directories.forEach(this::tryToOpen);
            if (online.isEmpty()) {
                throw new QuernException(
                        ErrorCode.IO,
                        "This node has no usable directory. " + String.join(" ", offlineBecause.values()));
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Says whether the directory has an identity at all. */
    private boolean requireOwn(Path directory) {
        Identity stored = Identity.read(directory);
        if (stored != null && !stored.node().equals(identity.node())) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    directory + " belongs to node " + stored.node() + ", but this node's other directories to node "
                            + identity.node() + ". Leave it out, or empty it if its data is not needed.");
        }
        return stored != null;
    }

    private void tryToOpen(Path directory) {
        try {
            boolean isNew = !requireOwn(directory);
            if (isNew && !Files.exists(directory.resolve(ADOPT))) {
                requireUnused(directory);
            }
            DurableFiles.createDirectories(directory);
            bringOnline(directory, DirectoryLock.acquire(directory), isNew);
            offlineBecause.remove(directory);
        } catch (IOException e) {
            noteOffline(directory, QuernException.from(e).getMessage());
        } catch (DirectoryIteratorException e) {
            noteOffline(directory, e.toString());
        }
    }

    private void requireUnused(Path directory) throws IOException {
        String remedy = " To use it as it is, run: touch " + directory.resolve(ADOPT);
        for (String name : OWN_NAMES) {
            if (Files.exists(directory.resolve(name))) {
                throw new IOException("it holds '" + name + "' but no readable " + Identity.FILE
                        + ", so its files may not be this node's to delete." + remedy);
            }
        }
        if (identity.hasFilled(directory)) {
            throw new IOException("it held chunks and is now empty or missing. Is its disk mounted?" + remedy);
        }
    }

    private void bringOnline(Path directory, DirectoryLock lock, boolean isNew) throws IOException {
        try {
            if (isNew) {
                identity.write(directory);
            }
            Files.deleteIfExists(directory.resolve(ADOPT));
            Volume volume = new Volume(directory, lock, disk, index, settings);
            List<Replica> replicas = volume.load();
            replicas.forEach(found);
            online.put(directory, volume);
            update(known -> known.including(Stream.of(directory.toString())));
            LOG.info("{} is online with {} replicas.", directory, replicas.size());
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    private void noteOffline(Path directory, String reason) {
        String message = directory + " is offline: " + reason;
        if (!message.equals(offlineBecause.put(directory, message))) {
            LOG.warn(message);
        }
    }

    /** Takes failed directories offline, brings mended ones back, and frees dead space. Call it from one thread. */
    public void maintain() {
        boolean retry = ++checks % CHECKS_PER_RETRY == 0;
        for (Path directory : directories) {
            Volume volume = online.get(directory);
            try {
                if (volume != null) {
                    volume.check();
                    volume.packs().compactSoon();
                } else if (retry || Files.exists(directory.resolve(ADOPT))) {
                    tryToOpen(directory);
                }
            } catch (IOException | RuntimeException e) {
                noteOffline(directory, QuernException.from(e).getMessage());
                if (volume != null) {
                    online.remove(directory);
                    volume.close();
                    index.markGone(replica -> replica.volume() == volume);
                }
            }
        }
    }

    /** Picks at random by free space, so that disks share the load and fill up together. */
    Volume choose() {
        Volume chosen = null;
        long total = 0;
        for (Volume volume : online.values()) {
            // One more than is free, so that a full directory can be chosen and say so.
            long weight = volume.takesWrites() ? volume.space().free() + 1 : 0;
            total += weight;
            if (weight > 0 && ThreadLocalRandom.current().nextLong(total) < weight) {
                chosen = volume;
            }
        }
        if (chosen == null) {
            throw new QuernException(ErrorCode.IO, "All its directories have failed.");
        }
        return chosen;
    }

    public String nodeId() {
        return identity.node();
    }

    public @Nullable HistoryMark mark() {
        return identity.mark();
    }

    public void remember(HistoryMark mark) {
        if (!mark.equals(identity.mark())) {
            update(known -> known.with(mark));
        }
    }

    /** A full disk must not stop the node, which has to go on deleting; the next change tries again. */
    private void update(UnaryOperator<Identity> change) {
        synchronized (identityLock) {
            identity = change.apply(identity);
            for (Volume volume : online.values()) {
                try {
                    // Writing to the bare mount point of a disk that has just gone would make it look like the disk.
                    if (Files.exists(volume.directory().resolve(Identity.FILE))) {
                        identity.write(volume.directory());
                    }
                } catch (IOException e) {
                    LOG.warn(
                            "Cannot save the node's identity: {}",
                            volume.explain(e).getMessage());
                }
            }
        }
    }

    public List<Path> onlineDirectories() {
        return directories.stream().filter(online::containsKey).toList();
    }

    /** Where each online directory's file system is mounted. */
    public Map<String, String> mounts() {
        return online.values().stream()
                .collect(Collectors.toMap(
                        volume -> volume.directory().toString(),
                        volume -> volume.mount().toString()));
    }

    public List<Dir> status() {
        return directories.stream()
                .map(directory -> {
                    Volume volume = online.get(directory);
                    return volume == null
                            ? new Dir(directory.toString(), DirState.OFFLINE, 0)
                            : new Dir(
                                    directory.toString(),
                                    DirState.ONLINE,
                                    volume.space().free());
                })
                .toList();
    }

    void close() {
        online.values().forEach(Volume::close);
        online.clear();
    }
}
