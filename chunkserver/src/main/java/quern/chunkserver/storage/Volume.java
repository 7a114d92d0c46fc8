package quern.chunkserver.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DirectoryLock;
import quern.common.io.DurableFiles;
import quern.common.io.FileTrees;
import quern.common.settings.Settings;
import quern.common.store.Chunk;

/** One of a node's directories, for as long as it is online. */
final class Volume {
    static final String CHUNKS = "chunks";
    static final String PACKS = "packs";
    static final String INCOMING = "incoming";

    private static final Logger LOG = LoggerFactory.getLogger(Volume.class);

    /** The name says all that the master is told, so that starting opens no chunk file. */
    private static final Pattern CHUNK_FILE = Pattern.compile("([0-9a-f]{16})-(\\d{1,8})-([0-9a-f]{8})\\.chunk");

    private final Path directory;
    private final Path mount;
    private final Disk disk;
    private final DirectoryLock lock;
    private final Space space;
    private final Packs packs;
    private final AtomicLong incomingFiles = new AtomicLong();
    private volatile boolean suspect;
    private volatile boolean closed;

    Volume(Path directory, DirectoryLock lock, Disk disk, ReplicaIndex index, Settings settings) throws IOException {
        this.directory = directory;
        this.lock = lock;
        this.disk = disk;
        mount = mountOf(directory.toRealPath());
        space = new Space(directory, settings);
        packs = new Packs(this, directory.resolve(PACKS), disk, index);
    }

    private static Path mountOf(Path path) throws IOException {
        Path parent = path.getParent();
        return parent != null && Files.getAttribute(parent, "unix:dev").equals(Files.getAttribute(path, "unix:dev"))
                ? mountOf(parent)
                : path;
    }

    /** Drops what writers left unfinished, and lists the sealed replicas. */
    List<Replica> load() throws IOException {
        FileTrees.delete(directory.resolve(INCOMING));
        for (String name : List.of(CHUNKS, PACKS, INCOMING)) {
            DurableFiles.createDirectories(directory.resolve(name));
        }
        probe();
        // A process that was killed may have left names that are not durable yet, and they are about to be reported.
        disk.sync(directory.resolve(CHUNKS));
        disk.sync(directory.resolve(PACKS));
        List<Replica> replicas = new ArrayList<>();
        try (var files = Files.newDirectoryStream(directory.resolve(CHUNKS))) {
            for (Path file : files) {
                Matcher name = CHUNK_FILE.matcher(file.getFileName().toString());
                if (name.matches()) {
                    Chunk chunk = new Chunk(
                            HexFormat.fromHexDigitsToLong(name.group(1)),
                            Integer.parseInt(name.group(2)),
                            HexFormat.fromHexDigits(name.group(3)));
                    replicas.add(new Replica(chunk, this, null, 0));
                    space.add(ReplicaWriter.storedBytes(chunk));
                }
            }
        }
        packs.load(replicas::add);
        return replicas;
    }

    Path directory() {
        return directory;
    }

    Path mount() {
        return mount;
    }

    Space space() {
        return space;
    }

    Packs packs() {
        return packs;
    }

    Path fileOf(Chunk chunk) {
        String name = Chunk.name(chunk.id()) + "-" + chunk.length() + "-"
                + HexFormat.of().toHexDigits(chunk.digest());
        return directory.resolve(CHUNKS).resolve(name + ".chunk");
    }

    Path newIncomingFile(long chunk) {
        return directory.resolve(INCOMING).resolve(Chunk.name(chunk) + "." + incomingFiles.incrementAndGet());
    }

    boolean takesWrites() {
        return !suspect && !closed;
    }

    boolean isClosed() {
        return closed;
    }

    /** Puts a failure into words. Unless the disk is merely full, the next {@link #check} tests it. */
    QuernException explain(Exception failure) {
        if (!(failure instanceof IOException)) {
            return QuernException.from(failure);
        }
        if (space.isExhausted()) {
            return space.full();
        }
        suspect = true;
        return new QuernException(
                ErrorCode.IO,
                directory + " failed: " + QuernException.from(failure).getMessage(),
                failure);
    }

    /** Throws if the directory has gone or its disk has failed. */
    void check() throws IOException {
        for (String name : List.of(Identity.FILE, CHUNKS, PACKS, INCOMING)) {
            if (!Files.exists(directory.resolve(name))) {
                throw new NoSuchFileException(directory.resolve(name).toString());
            }
        }
        space.measure();
        if (suspect) {
            probe();
            suspect = false;
        }
    }

    private void probe() throws IOException {
        Path file = newIncomingFile(0);
        try (Disk.Output output = disk.create(file)) {
            output.write(ByteBuffer.allocate(Disk.ALIGNMENT), 0);
            output.sync();
        } catch (IOException e) {
            if (!space.isExhausted()) {
                throw e;
            }
        }
        disk.deleteIfExists(file);
    }

    void close() {
        closed = true;
        packs.close();
        closeQuietly(lock);
    }

    /** For tidying up, where a failure loses nothing. */
    static void closeQuietly(Closeable resource) {
        try {
            resource.close();
        } catch (IOException e) {
            LOG.warn("Cannot tidy up: {}", e.toString());
        }
    }
}
