package quern.master.consensus;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.master.journal.Change;
import quern.master.journal.Journal;
import quern.master.journal.Records;
import quern.master.journal.RocksJournal;
import quern.master.journal.Table;

/** The group's journal, as its leader sees it in one term. After one commit has failed, so does every later one. */
public final class TermJournal implements Journal {
    private static final long PATIENCE_MILLIS = 10;

    private final Voter voter;
    private final long term;
    private volatile boolean ended;

    TermJournal(Voter voter, long term) {
        this.voter = voter;
        this.term = term;
    }

    /** Waits until the tables hold everything that was ever put in the log. Call it before reading them. */
    public void catchUp() {
        commit(List.of());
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

    /** Once another leads, its changes reach the tables, and this one need not agree with those scanned before. */
    @Override
    public <V> void scan(Table<V> table, BiConsumer<String, V> visitor) {
        try {
            records().scan(table, visitor);
        } catch (RuntimeException e) {
            throw isCurrent() ? e : end(e);
        }
        if (!isCurrent()) {
            throw end(null);
        }
    }

    /**
     * Even no changes make an entry. Ratis's linearizable read would be cheaper, but in 3.3.0 it asks no follower when
     * the commit index is one that it has confirmed before, so a leader that was cut off would pass.
     */
    @Override
    public void commit(List<Change> changes) {
        try {
            for (ByteString entry : Entries.of(term, RocksJournal.encode(changes))) {
                // Terms only grow, so if this one is current afterwards, the entry was made in it.
                if (!isCurrent() || !succeeds(voter.append(entry)) || !isCurrent()) {
                    throw end(null);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw end(e);
        } catch (IOException | ExecutionException | CompletionException | RejectedExecutionException e) {
            throw end(e);
        }
    }

    private boolean succeeds(CompletableFuture<RaftClientReply> reply) throws InterruptedException, ExecutionException {
        while (isCurrent()) {
            try {
                return reply.get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS).isSuccess();
            } catch (TimeoutException _) {
                voter.wakeSenders();
            }
        }
        return false;
    }

    private QuernException end(@Nullable Exception cause) {
        ended = true;
        return new QuernException(ErrorCode.NOT_LEADER, "This master no longer leads.", cause);
    }

    @Override
    public void close() {
        ended = true;
    }
}
