package quern.master.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Checkpoint;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Status;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.io.FileTrees;

/** The tables in a local RocksDB, with one sync for each batch. Other threads may read while one commits. */
public final class RocksJournal implements Journal, Records {
    /** Covers the keys and records of every table, in a journal and in a backup. */
    public static final int VERSION = 1;

    private static final long WRITE_BUFFER_BYTES = 16 << 20;

    private final Path directory;
    private final Options options;
    private final RocksDB database;
    private final JournalMarker marker;
    private final WriteOptions synced = new WriteOptions().setSync(true);
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);

    private RocksJournal(Path directory, Options options, RocksDB database, JournalMarker marker) {
        this.directory = directory;
        this.options = options;
        this.database = database;
        this.marker = marker;
    }

    /** Opens the journal in the directory, or starts one. RocksDB's library is kept beside it. */
    public static RocksJournal open(Path directory) throws IOException {
        RocksLibrary.load(directory.resolveSibling("native"));
        boolean fresh = !Files.exists(directory.resolve(JournalMarker.NAME));
        DurableFiles.createDirectories(directory);
        JournalMarker marker = fresh ? null : JournalMarker.open(directory);
        Options options = options().setCreateIfMissing(fresh);
        RocksDB database;
        try {
            database = RocksDB.open(options, directory.toString());
        } catch (RocksDBException e) {
            options.close();
            if (marker != null) {
                marker.close();
            }
            throw failure(directory, e);
        }
        if (marker == null) {
            JournalMarker.create(directory);
            marker = JournalMarker.open(directory);
        }
        RocksJournal journal = new RocksJournal(directory, options, database, marker);
        if (journal.position() < marker.syncedAtOpen()) {
            journal.close();
            throw damaged(directory, "changes that were synced are gone from its log");
        }
        return journal;
    }

    private static Options options() {
        return new Options()
                // The default mode opens a damaged log by dropping every synced write after the damage.
                .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
                .setWriteBufferSize(WRITE_BUFFER_BYTES)
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                // The tables are read once, at the start.
                .setTableFormatConfig(
                        new BlockBasedTableConfig().setNoBlockCache(true).setBlockSize(64 << 10))
                .setMaxFileOpeningThreads(1)
                .setStatsDumpPeriodSec(0)
                .setMaxLogFileSize(1 << 20)
                .setKeepLogFileNum(3);
    }

    @Override
    public long position() {
        return database.getLatestSequenceNumber();
    }

    @Override
    public <V> void scan(Table<V> table, BiConsumer<String, V> visitor) {
        ScanDecoder<V> decoder = new ScanDecoder<>(table, visitor);
        try (RocksIterator records = database.newIterator()) {
            for (records.seek(new byte[] {(byte) table.prefix()}); records.isValid(); records.next()) {
                byte[] key = records.key();
                if (key[0] != table.prefix()) {
                    break;
                }
                decoder.add(key, records.value());
            }
            records.status();
            decoder.finish();
        } catch (RocksDBException e) {
            throw failure(directory, e);
        }
    }

    @Override
    public void commit(List<Change> changes) throws IOException {
        try (WriteBatch batch = batchOf(changes)) {
            database.write(synced, batch);
        } catch (RocksDBException e) {
            throw failure(directory, e);
        }
        marker.synced(position());
    }

    /** The changes as {@link #apply} takes them. */
    public static byte[] encode(List<Change> changes) {
        try (WriteBatch batch = batchOf(changes)) {
            return batch.data();
        } catch (RocksDBException e) {
            throw QuernException.from(e);
        }
    }

    private static WriteBatch batchOf(List<Change> changes) throws RocksDBException {
        WriteBatch batch = new WriteBatch();
        for (Change change : changes) {
            byte[] value = change.storedValue();
            if (value == null) {
                batch.delete(change.storedKey());
            } else {
                batch.put(change.storedKey(), value);
            }
        }
        return batch;
    }

    /** Applies changes that another log keeps. They are durable here only in a {@link #checkpoint}. */
    public void apply(byte[] changes) {
        try (WriteBatch batch = new WriteBatch(changes)) {
            database.write(unlogged, batch);
        } catch (RocksDBException e) {
            throw failure(directory, e);
        }
    }

    /** Makes a durable journal of the present records in a new directory, sharing the files that never change. */
    public void checkpoint(Path target) throws IOException {
        try (Checkpoint checkpoint = Checkpoint.create(database)) {
            checkpoint.createCheckpoint(target.toString());
        } catch (RocksDBException e) {
            throw failure(target, e);
        }
        JournalMarker.create(target);
    }

    /** Opens a copy of a {@link #checkpoint}, in place of whatever the directory held. */
    public static RocksJournal openCopy(Path checkpoint, Path directory) throws IOException {
        FileTrees.delete(directory);
        Files.createDirectories(directory);
        for (Path file : FileTrees.list(checkpoint)) {
            Path copy = directory.resolve(file.getFileName());
            if (file.toString().endsWith(".sst")) {
                Files.createLink(copy, file);
            } else {
                Files.copy(file, copy);
            }
        }
        return open(directory);
    }

    @Override
    public void export(Sink sink) throws IOException {
        try (RocksIterator records = database.newIterator()) {
            for (records.seekToFirst(); records.isValid(); records.next()) {
                sink.accept(records.key(), records.value());
            }
            records.status();
        } catch (RocksDBException e) {
            throw failure(directory, e);
        }
    }

    /** Stores an exported record. It is durable after the next commit. */
    public void restore(byte[] key, byte[] value) {
        try {
            database.put(key, value);
        } catch (RocksDBException e) {
            throw failure(directory, e);
        }
    }

    public static void checkVersion(Object source, int version) {
        if (version > VERSION) {
            throw new QuernException(
                    ErrorCode.REFUSED,
                    source + " has format " + version + ", but this Quern reads only up to format " + VERSION
                            + ". Use the newer Quern that wrote it.");
        }
    }

    static QuernException damaged(Path directory, String cause) {
        return new QuernException(
                ErrorCode.CORRUPT,
                "The journal in " + directory + " is damaged: " + cause
                        + ". Move it away, and start the master with --from-backup.");
    }

    private static QuernException failure(Path directory, RocksDBException e) {
        Status status = e.getStatus();
        return status != null && status.getCode() == Status.Code.IOError
                ? new QuernException(ErrorCode.IO, "Cannot use the journal in " + directory + ": " + e.getMessage(), e)
                : damaged(directory, String.valueOf(e.getMessage()));
    }

    @Override
    public void close() {
        database.close();
        synced.close();
        unlogged.close();
        options.close();
        try {
            marker.close();
        } catch (IOException e) {
            throw QuernException.from(e);
        }
    }
}
