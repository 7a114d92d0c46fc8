package quern.master.web.hdfs;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import quern.common.cluster.MasterClient;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.Checksums;
import quern.common.store.FileProtocol.ListDirectory;
import quern.common.store.FileProtocol.Listing;
import quern.common.store.FileProtocol.MeasureUsage;
import quern.common.store.FileProtocol.Stat;
import quern.common.store.FileProtocol.Usage;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.master.namespace.StorePath;
import quern.master.web.http.Exchange;

/** The operations that describe files and directories. */
final class Queries {
    /** The store has no owners. */
    private static final String OWNER = System.getProperty("user.name");

    private static final int NO_QUOTA = -1;
    private static final int CRC32C = 2;

    private record Status(
            String pathSuffix,
            String type,
            long length,
            String owner,
            String group,
            String permission,
            long accessTime,
            long modificationTime,
            long blockSize,
            int replication) {}

    private record Summary(
            long length, long fileCount, long directoryCount, long spaceConsumed, long quota, long spaceQuota) {}

    private record Defaults(
            long blockSize,
            int replication,
            int bytesPerChecksum,
            int checksumType,
            int writePacketSize,
            int fileBufferSize,
            boolean encryptDataTransfer,
            long trashInterval) {}

    private final MasterClient master;
    private final long chunkBytes;
    private final int replicas;

    Queries(MasterClient master, Settings settings) {
        this.master = master;
        chunkBytes = settings.get(StoreSettings.CHUNK_SIZE);
        replicas = settings.get(StoreSettings.REPLICAS);
    }

    void status(Exchange exchange, StorePath path) throws IOException {
        exchange.json(Map.of("FileStatus", describe(master.call(new Stat(path.toString())), "")));
    }

    /** A large directory goes out page by page, so its size does not show in the master's memory. */
    void list(Exchange exchange, StorePath path) throws IOException {
        FileStatus listed = master.call(new Stat(path.toString()));
        Listing first = page(listed, "");
        if (first.more()) {
            Stream<Listing> pages = Stream.iterate(
                    first,
                    Objects::nonNull,
                    page -> page.more() ? page(listed, nameOf(page.entries().getLast())) : null);
            exchange.streamJson(statuses(listed, pages));
        } else {
            exchange.json(statuses(listed, Stream.of(first)));
        }
    }

    void listPage(Exchange exchange, StorePath path) throws IOException {
        FileStatus listed = master.call(new Stat(path.toString()));
        Listing page = page(listed, exchange.query("startAfter").orElse(""));
        exchange.json(Map.of(
                "DirectoryListing",
                Map.of("partialListing", statuses(listed, Stream.of(page)), "remainingEntries", page.more() ? 1 : 0)));
    }

    /** A file lists as itself. */
    private Listing page(FileStatus listed, String after) {
        return listed.directory()
                ? master.call(new ListDirectory(listed.path(), after))
                : new Listing(List.of(listed), false);
    }

    private Object statuses(FileStatus listed, Stream<Listing> pages) {
        Iterator<Status> entries = pages.flatMap(page -> page.entries().stream())
                .map(entry -> describe(entry, listed.directory() ? nameOf(entry) : ""))
                .iterator();
        return Map.of("FileStatuses", Map.of("FileStatus", entries));
    }

    private static String nameOf(FileStatus entry) {
        return StoreTree.name(entry.path());
    }

    private Status describe(FileStatus entry, String suffix) {
        boolean directory = entry.directory();
        return new Status(
                suffix,
                directory ? "DIRECTORY" : "FILE",
                entry.size(),
                OWNER,
                OWNER,
                directory ? "755" : "644",
                entry.modifiedMillis(),
                entry.modifiedMillis(),
                directory ? 0 : chunkBytes,
                entry.replicas());
    }

    void summary(Exchange exchange, StorePath path) throws IOException {
        Usage usage = master.call(new MeasureUsage(path.toString()));
        exchange.json(Map.of(
                "ContentSummary",
                new Summary(
                        usage.bytes(),
                        usage.files(),
                        usage.directories(),
                        usage.replicatedBytes(),
                        NO_QUOTA,
                        NO_QUOTA)));
    }

    static void home(Exchange exchange, String below) throws IOException {
        exchange.json(Map.of("Path", "/user/" + exchange.query("user.name").orElse(OWNER) + below));
    }

    /** With no trash interval Hadoop's commands delete outright, and the store's own trash catches that. */
    void defaults(Exchange exchange) throws IOException {
        int block = Checksums.BLOCK_BYTES;
        exchange.json(
                Map.of("FsServerDefaults", new Defaults(chunkBytes, replicas, block, CRC32C, block, block, false, 0)));
    }
}
