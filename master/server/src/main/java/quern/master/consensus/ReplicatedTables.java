package quern.master.consensus;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.util.LifeCycle;
import org.apache.ratis.util.function.CheckedConsumer;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.master.journal.JournalMarker;
import quern.master.journal.Records;
import quern.master.journal.RocksJournal;
import quern.master.journal.Table;

/**
 * Ratis's state machine: the journal's tables, as of the last entry applied. They are never synced, since each start
 * makes them anew from the latest snapshot and the log.
 */
final class ReplicatedTables extends BaseStateMachine implements Records {
    /** Decides whether a snapshot that is due should wait. */
    interface Deferral {
        boolean defers(long latestIndex, long dueIndex);
    }

    private final GroupDirectory directory;
    private final Snapshots snapshots;
    private final JournalMarker marker;
    private final CompletableFuture<QuernException> failure;
    private final Deferral deferral;

    /** Held to write only while the database is swapped or closed. */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    private @Nullable RocksJournal tables;
    private Entries entries = new Entries();

    ReplicatedTables(GroupDirectory directory, CompletableFuture<QuernException> failure, Deferral deferral)
            throws IOException {
        this.deferral = deferral;
        this.directory = directory;
        this.failure = failure;
        snapshots = directory.snapshots();
        marker = directory.openMarker();
        load();
    }

    /** An index that the log had reached before this start. */
    long appliedBefore() {
        return marker.syncedAtOpen();
    }

    private void load() throws IOException {
        Optional<Snapshots.Snapshot> snapshot = snapshots.refresh();
        if (snapshot.isEmpty()) {
            return;
        }
        lock.writeLock().lock();
        try {
            closeTables();
            tables = RocksJournal.openCopy(snapshot.get().directory(), directory.tables());
        } catch (QuernException e) {
            throw stop(e);
        } finally {
            lock.writeLock().unlock();
        }
        entries = new Entries();
        setLastAppliedTermIndex(snapshot.get().last());
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage storage) throws IOException {
        super.initialize(server, group, storage);
        getLifeCycle().startAndTransition(() -> snapshots.init(storage));
    }

    /** Ratis pauses before it publishes a snapshot from the leader, and then has it loaded. */
    @Override
    public void pause() {
        try {
            snapshots.syncArrivals();
        } catch (IOException e) {
            throw QuernException.from(e);
        }
        if (getLifeCycle().compareAndTransition(LifeCycle.State.RUNNING, LifeCycle.State.PAUSING)) {
            getLifeCycle().transition(LifeCycle.State.PAUSED);
        }
    }

    @Override
    public void reinitialize() throws IOException {
        getLifeCycle().startAndTransition(this::load, IOException.class);
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto entry = transaction.getLogEntry();
        try {
            entries.add(entry).ifPresent(batch -> use(open -> open.apply(batch)));
            marker.synced(entry.getIndex());
        } catch (IOException | RuntimeException e) {
            throw stop(e);
        }
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
        return CompletableFuture.completedFuture(Message.EMPTY);
    }

    @Override
    public long takeSnapshot() throws IOException {
        TermIndex last = getLastAppliedTermIndex();
        SnapshotInfo latest = snapshots.getLatestSnapshot();
        if (entries.isMidBatch()
                || latest == null
                || latest.getIndex() >= last.getIndex()
                || deferral.defers(latest.getIndex(), last.getIndex())) {
            return RaftLog.INVALID_LOG_INDEX;
        }
        // The list of members, which Ratis writes by renaming, must outlast the log that it came from.
        DurableFiles.sync(directory.current());
        try {
            use(open -> snapshots.take(open, last));
        } catch (QuernException e) {
            throw stop(e);
        }
        return last.getIndex();
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return snapshots;
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        failure.complete(new QuernException(
                ErrorCode.IO, "Cannot write the log in " + directory.root() + ": " + cause.getMessage(), cause));
    }

    @Override
    public <V> void scan(Table<V> table, BiConsumer<String, V> visitor) {
        use(open -> open.scan(table, visitor));
    }

    @Override
    public void export(Sink sink) throws IOException {
        use(open -> open.export(sink));
    }

    @Override
    public long position() {
        AtomicLong position = new AtomicLong();
        use(open -> position.set(open.position()));
        return position.get();
    }

    private <E extends Exception> void use(CheckedConsumer<RocksJournal, E> work) throws E {
        lock.readLock().lock();
        try {
            if (tables == null) {
                throw new QuernException(ErrorCode.NOT_LEADER, "This master holds no metadata now.");
            }
            work.accept(tables);
        } catch (QuernException e) {
            throw explain(e);
        } finally {
            lock.readLock().unlock();
        }
    }

    /** Ratis only logs what its state machine throws. This makes it the reason for which the master exits. */
    private QuernException stop(Exception cause) {
        QuernException reason = explain(QuernException.from(cause));
        failure.complete(reason);
        return reason;
    }

    /** Damage calls for the other masters here, not for a backup. */
    private QuernException explain(QuernException cause) {
        return cause.code() == ErrorCode.CORRUPT ? directory.damaged("its tables cannot be read") : cause;
    }

    private void closeTables() {
        if (tables != null) {
            tables.close();
            tables = null;
        }
    }

    @Override
    public void close() throws IOException {
        lock.writeLock().lock();
        try {
            closeTables();
            marker.close();
        } finally {
            lock.writeLock().unlock();
        }
    }
}
