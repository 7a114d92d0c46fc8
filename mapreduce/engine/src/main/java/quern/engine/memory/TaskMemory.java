package quern.engine.memory;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/**
 * A slot's large arrays, kept from task to task because first touching fresh memory costs more than most tasks' work.
 * Borrowers keep to their own shares of the budget; this class only keeps idle arrays from adding to it. A borrowed
 * array holds whatever its last user left there.
 */
public final class TaskMemory {
    private final long budgetBytes;
    private final List<Object> idle = new ArrayList<>();
    private final List<Object> lent = new ArrayList<>();
    private long heldBytes;

    public TaskMemory(long budgetBytes) {
        this.budgetBytes = budgetBytes;
    }

    /** The largest idle array with a length in the range, or else a new one of the least. */
    public byte[] bytes(int least, int most) {
        return borrow(byte[].class, Byte.BYTES, least, most);
    }

    public int[] ints(int least, int most) {
        return borrow(int[].class, Integer.BYTES, least, most);
    }

    public long[] longs(int least, int most) {
        return borrow(long[].class, Long.BYTES, least, most);
    }

    public void giveBack(Object array) {
        if (lent.remove(array)) {
            idle.add(array);
        }
    }

    /** Takes back all that a task borrowed. */
    public void reclaim() {
        idle.addAll(lent);
        lent.clear();
        dropIdleAbove(budgetBytes);
    }

    /** Forgets every array, for when a failed task's threads might still write to one. */
    public void clear() {
        lent.clear();
        idle.clear();
        heldBytes = 0;
    }

    private <A> A borrow(Class<A> type, int elementBytes, int least, int most) {
        Object best = null;
        for (Object array : idle) {
            int length = Array.getLength(array);
            boolean fits = type.isInstance(array) && length >= least && length <= most;
            if (fits && (best == null || length > Array.getLength(best))) {
                best = array;
            }
        }
        if (best != null) {
            idle.remove(best);
        } else {
            dropIdleAbove(budgetBytes - (long) least * elementBytes);
            best = Array.newInstance(type.componentType(), least);
            heldBytes += sizeOf(best);
        }
        lent.add(best);
        return type.cast(best);
    }

    private void dropIdleAbove(long bytes) {
        while (heldBytes > bytes && !idle.isEmpty()) {
            heldBytes -= sizeOf(idle.removeFirst());
        }
    }

    private static long sizeOf(Object array) {
        return (long) Array.getLength(array)
                * (array instanceof long[] ? Long.BYTES : array instanceof int[] ? Integer.BYTES : 1);
    }
}
