package quern.api;

import java.util.PriorityQueue;

/** Remembers the largest counts so far, so that a task need send nothing that cannot be among them. */
public final class Leaders {
    private static final int MAX_REMEMBERED = 100_000;

    private final PriorityQueue<Long> best = new PriorityQueue<>();
    private final int places;
    private long least = Long.MIN_VALUE;

    public Leaders(int places) {
        if (places < 1) {
            throw new IllegalArgumentException("Ask for the top 1 or more, not the top " + places + ".");
        }
        this.places = places;
    }

    /** Notes a count. Returns false only if all the places are taken by larger ones. */
    public boolean admit(long count) {
        if (count > least && places <= MAX_REMEMBERED) {
            best.add(count);
            if (best.size() > places) {
                best.remove();
            }
            least = best.size() == places ? best.element() : least;
        }
        return count >= least;
    }
}
