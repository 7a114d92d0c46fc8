package quern.master.consensus;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.function.CheckedSupplier;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.master.journal.Change;
import quern.master.journal.Journal;
import quern.master.journal.Records;
import quern.master.journal.RocksJournal;
import quern.master.journal.Table;

/** The group's journal, as its leader sees it in one term. After one commit has failed, so does every later one. */
public final class TermJournal implements Journal {
    private static final long FIRST_WAIT_MILLIS = 4;
    private static final long MAX_WAIT_MILLIS = 64;

    private final Voter voter;
    private final long term;
    private volatile boolean ended;

    TermJournal(Voter voter, long term) {
        this.voter = voter;
        this.term = term;
    }

    /** Waits until the tables hold everything that was ever put in the log. Call it before reading them. */
    public void catchUp() {
        append(List.of());
    }

    public Records records() {
        return voter.tables();
    }

    /** What this master believes. Only a commit proves it. */
    public boolean isCurrent() {
        return !ended && voter.leadsIn(term);
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public <V> void scan(Table<V> table, BiConsumer<String, V> visitor) {
        records().scan(table, visitor);
    }

    @Override
    public void commit(List<Change> changes) {
        if (changes.isEmpty()) {
            await(voter::confirmLeadership, true);
        } else {
            append(changes);
        }
    }

    private void append(List<Change> changes) {
        for (ByteString entry : Entries.of(term, RocksJournal.encode(changes))) {
            await(() -> voter.append(entry), false);
        }
    }

    /** Terms only grow, so if this one is current afterwards, it is the one in which Ratis did the work. */
    private void await(CheckedSupplier<CompletableFuture<RaftClientReply>, IOException> work, boolean heartbeat) {
        Throwable cause = null;
        try {
            if (isCurrent() && succeeds(work.get(), heartbeat) && isCurrent()) {
                return;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IOException | ExecutionException | RuntimeException e) {
            cause = e;
        }
        ended = true;
        throw new QuernException(ErrorCode.NOT_LEADER, "This master no longer leads.", cause);
    }

    private boolean succeeds(CompletableFuture<RaftClientReply> reply, boolean heartbeat)
            throws InterruptedException, ExecutionException {
        for (long millis = FIRST_WAIT_MILLIS; isCurrent(); millis = Math.min(2 * millis, MAX_WAIT_MILLIS)) {
            try {
                return reply.get(millis, TimeUnit.MILLISECONDS).isSuccess();
            } catch (TimeoutException _) {
                voter.wakeSenders(heartbeat);
            }
        }
        return false;
    }

    @Override
    public void close() {
        ended = true;
    }
}
