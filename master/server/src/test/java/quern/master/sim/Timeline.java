package quern.master.sim;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** The clock, the randomness and the pending events of one simulation. The same seed gives the same run. */
public final class Timeline {
    private record Event(long millis, long order, Runnable action) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::order));
    private final Random random;
    private long nowMillis = 1_000_000_000_000L;
    private long added;

    public Timeline(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    public long nowMillis() {
        return nowMillis;
    }

    public Random random() {
        return random;
    }

    public boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public void after(long millis, Runnable action) {
        events.add(new Event(nowMillis + millis, added++, action));
    }

    public void runFor(long millis) {
        runUntil(() -> false, millis);
    }

    /** Tells whether the condition came true within that time. */
    public boolean runUntil(BooleanSupplier condition, long maxMillis) {
        long deadline = nowMillis + maxMillis;
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.element().millis > deadline) {
                nowMillis = deadline;
                return false;
            }
            Event next = events.remove();
            nowMillis = next.millis;
            next.action.run();
        }
        return true;
    }
}
