package quern.api;

/** A number that a task adds to, from one thread at a time. */
public final class Counter {
    private long value;

    public void increment() {
        value++;
    }

    public void add(long amount) {
        value += amount;
    }

    /** What this task has counted so far. */
    public long value() {
        return value;
    }
}
