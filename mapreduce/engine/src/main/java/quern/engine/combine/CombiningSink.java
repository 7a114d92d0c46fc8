package quern.engine.combine;

import quern.api.Bytes;
import quern.engine.failure.TaskAbort;
import quern.engine.memory.TaskMemory;
import quern.engine.run.Cursor;
import quern.engine.shuffle.PairSink;
import quern.engine.sort.SortBuffer;

/** Groups a bufferful of pairs at a time for a combiner. */
public final class CombiningSink implements PairSink {
    /** Combines one bufferful, which comes in key order. */
    @FunctionalInterface
    public interface Pass {
        void combine(Cursor pairs) throws Exception;
    }

    private final SortBuffer buffer;
    private final Pass pass;

    public CombiningSink(TaskMemory memory, long budgetBytes, boolean byValueToo, Pass pass) {
        this.buffer = new SortBuffer(memory, budgetBytes, 1, byValueToo);
        this.pass = pass;
    }

    @Override
    public void add(Bytes key, Bytes value) {
        while (!buffer.add(0, key, value)) {
            flush();
        }
    }

    public void flush() {
        if (buffer.isEmpty()) {
            return;
        }

        try {
            pass.combine(buffer.sort().apply(0));
        } catch (Exception e) {
            throw TaskAbort.code(e);
        }
        buffer.clear();
    }
}
