package quern.master.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.InputRange;
import quern.common.job.WorkProtocol.Assignment;
import quern.common.job.WorkProtocol.StageId;
import quern.common.job.WorkProtocol.Work;
import quern.common.rpc.Call;
import quern.common.store.LocatedChunk;

/** Gets orders to one worker, in order, through its long poll. Each batch is sent again until it is acknowledged. */
final class Mailbox {
    /** A map of many small files takes megabytes to describe, and all the orders of a batch must fit in one message. */
    private static final long BATCH_BYTES = 4 << 20;

    private static final long MAX_ASSIGNMENT_BYTES = 56 << 20;

    private final LongSupplier sequences;
    private final Runnable onMail;
    private final List<AttemptId> kill = new ArrayList<>();
    private final List<Assignment> start = new ArrayList<>();
    private final List<StageId> released = new ArrayList<>();
    private final Set<String> endedJobs = new LinkedHashSet<>();
    private @Nullable Work unacknowledged;
    private @Nullable Call<Work> poll;
    private long received;

    /** When the poll was last opened or answered. */
    private long sinceMillis;

    Mailbox(LongSupplier sequences, Runnable onMail, long nowMillis) {
        this.sequences = sequences;
        this.onMail = onMail;
        this.sinceMillis = nowMillis;
    }

    static boolean canCarry(Assignment assignment) {
        return bytesOf(assignment) <= MAX_ASSIGNMENT_BYTES;
    }

    /** Its size in a message, guessed on the high side. */
    private static long bytesOf(Assignment assignment) {
        long bytes = 0;
        for (InputRange range : assignment.ranges()) {
            bytes += 160 + range.file().path().getBytes(UTF_8).length;
            for (LocatedChunk chunk : range.file().chunks()) {
                bytes += 120;
                for (NodeRef node : chunk.nodes()) {
                    bytes += 60
                            + node.id().length()
                            + node.rack().length()
                            + node.address().host().length();
                }
            }
        }
        return bytes;
    }

    void start(Assignment assignment) {
        start.add(assignment);
        onMail.run();
    }

    void kill(AttemptId attempt) {
        if (!start.removeIf(assignment -> assignment.attempt().equals(attempt))) {
            kill.add(attempt);
            onMail.run();
        }
    }

    void release(StageId stage) {
        released.add(stage);
        onMail.run();
    }

    void endJob(String job) {
        endedJobs.add(job);
        onMail.run();
    }

    void poll(long acknowledged, Call<Work> call, long nowMillis) {
        answerEmpty(nowMillis);
        sinceMillis = nowMillis;
        if (unacknowledged != null && unacknowledged.sequence() != acknowledged) {
            call.reply(unacknowledged);
            return;
        }
        unacknowledged = null;
        received = acknowledged;
        poll = call;
        onMail.run();
    }

    /** For a worker that enlists again: what it says that it has shows whether it got the last batch. */
    void reopen() {
        unacknowledged = null;
    }

    boolean isOpen() {
        return poll != null;
    }

    /** For how long the worker has owed a poll. One that the master's replies do not reach sends none. */
    long owedMillis(long nowMillis) {
        return poll == null ? nowMillis - sinceMillis : 0;
    }

    void flush(long nowMillis) {
        if (poll == null || (kill.isEmpty() && start.isEmpty() && released.isEmpty() && endedJobs.isEmpty())) {
            return;
        }
        unacknowledged =
                new Work(sequences.getAsLong(), drain(kill), drain(nextStarts()), drain(released), drain(endedJobs));
        answer(unacknowledged, nowMillis);
    }

    /** The first assignment, and as many more as fit. The rest answer the next poll. */
    private List<Assignment> nextStarts() {
        long bytes = 0;
        for (int i = 0; i < start.size(); i++) {
            bytes += bytesOf(start.get(i));
            if (i > 0 && bytes > BATCH_BYTES) {
                return start.subList(0, i);
            }
        }
        return start;
    }

    private static <T> List<T> drain(Collection<T> items) {
        List<T> copy = List.copyOf(items);
        items.clear();
        return copy;
    }

    void expire(long nowMillis) {
        if (nowMillis - sinceMillis >= MasterClient.LONG_POLL.toMillis()) {
            answerEmpty(nowMillis);
        }
    }

    void excuse(long millis) {
        sinceMillis += millis;
    }

    void close(QuernException reason) {
        if (poll != null) {
            poll.fail(reason);
            poll = null;
        }
    }

    private void answerEmpty(long nowMillis) {
        answer(new Work(received, List.of(), List.of(), List.of(), List.of()), nowMillis);
    }

    private void answer(Work work, long nowMillis) {
        if (poll != null) {
            poll.reply(work);
            poll = null;
            sinceMillis = nowMillis;
        }
    }
}
