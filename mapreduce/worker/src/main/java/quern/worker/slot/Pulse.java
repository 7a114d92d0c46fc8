package quern.worker.slot;

import java.util.concurrent.atomic.AtomicLong;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.job.AttemptId;
import quern.common.job.WorkProtocol;

/** How far an attempt is. Its own threads write it, and learn here that they are to stop. */
final class Pulse {
    /** The share of a reduce's work that fetching stands for. */
    private static final double FETCH_SHARE = 1.0 / 3;

    private final boolean reduce;
    private final AtomicLong beats = new AtomicLong();
    private volatile double fetched;
    private volatile long fetchedBytes;
    private volatile double computed;
    private volatile boolean awaitsOthers;
    private volatile boolean stopped;

    Pulse(boolean reduce) {
        this.reduce = reduce;
    }

    void fetched(double fraction, long bytes) {
        fetchedBytes = bytes;
        fetched = fraction;
        awaitsOthers = fraction < 1;
        beat();
    }

    void advanced(double fraction) {
        computed = fraction;
        beat();
    }

    private void beat() {
        beats.incrementAndGet();
        if (stopped) {
            throw new QuernException(ErrorCode.CANCELLED, "The attempt was stopped.");
        }
    }

    void stop() {
        stopped = true;
    }

    long beats() {
        return beats.get();
    }

    /** Whether it is in the midst of fetching, which takes as long as other tasks do. */
    boolean awaitsOthers() {
        return awaitsOthers;
    }

    WorkProtocol.Progress of(AttemptId attempt) {
        double fraction = reduce ? FETCH_SHARE * fetched + (1 - FETCH_SHARE) * computed : computed;
        return new WorkProtocol.Progress(attempt, fraction, reduce && fetched < 1, fetchedBytes);
    }
}
