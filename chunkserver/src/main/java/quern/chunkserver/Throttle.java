package quern.chunkserver;

import java.time.Duration;
import quern.common.rpc.Futures;

/** Holds the threads that share it to a number of bytes a second. */
final class Throttle {
    /** How much unused time may be made up for, so that short waits are not lost to the timer's grain. */
    private static final long BURST_NANOS = Duration.ofMillis(100).toNanos();

    private final double nanosPerByte;
    private long paidUntilNanos = System.nanoTime();

    Throttle(long bytesPerSecond) {
        nanosPerByte = 1e9 / bytesPerSecond;
    }

    void pass(int bytes) {
        long waitNanos = charge(bytes, System.nanoTime());
        if (waitNanos > 0) {
            Futures.backOff(Duration.ofNanos(waitNanos));
        }
    }

    /** Says how long to wait. */
    synchronized long charge(int bytes, long nowNanos) {
        paidUntilNanos = nowNanos + Math.max(paidUntilNanos - nowNanos, -BURST_NANOS) + (long) (bytes * nanosPerByte);
        return paidUntilNanos - nowNanos;
    }
}
