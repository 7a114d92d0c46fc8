package quern.master.scheduler;

/** How long some successful attempts took, as a yardstick for others. */
final class Durations {
    private int count;
    private long millis;
    private long bytes;

    void add(long attemptMillis, long inputBytes) {
        count++;
        millis += attemptMillis;
        bytes += inputBytes;
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** The mean, scaled up for an input that is larger than the mean. */
    long expectedMillis(long inputBytes) {
        double scale = Math.max(1, (double) inputBytes * count / Math.max(1, bytes));
        return (long) Math.min(Integer.MAX_VALUE, scale * millis / count);
    }
}
