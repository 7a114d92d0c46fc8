package quern.engine.shuffle;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import quern.api.Bytes;
import quern.common.job.WorkProtocol;

/** An even sample of a task's keys, the same on every run, from which range partitioning takes its boundaries. */
public final class KeySample implements PairSink {
    private static final int MIN_KEYS = 4096;
    private static final int KEYS_PER_PARTITION = 32;

    /** The start of a key is as good a boundary as the whole, unless most keys share more than this. */
    private static final int MAX_KEY_BYTES = 1024;

    private final SplittableRandom random = new SplittableRandom(0);
    private final List<Bytes> keys = new ArrayList<>();
    private final int capacity;
    private final int keyBytes;
    private long seen;

    /** The sample of one of {@code tasks} that together sample for so many partitions. */
    public KeySample(int partitions, int tasks) {
        int bytes = WorkProtocol.MAX_BROADCAST_BYTES / 2 / tasks;
        capacity = Math.clamp(
                Math.max(MIN_KEYS, (long) KEYS_PER_PARTITION * partitions) / tasks, 1, Math.max(1, bytes / 64));
        keyBytes = Math.clamp(bytes / capacity - Integer.BYTES, 0, MAX_KEY_BYTES);
    }

    @Override
    public void add(Bytes key, Bytes value) {
        seen++;
        long place = keys.size() < capacity ? keys.size() : random.nextLong(seen);
        if (place < capacity) {
            Bytes kept = key.slice(0, Math.min(key.length(), keyBytes)).copy();
            if (place == keys.size()) {
                keys.add(kept);
            } else {
                keys.set((int) place, kept);
            }
        }
    }

    /** In order, so that each task that reads them has little sorting left to do. */
    public List<Bytes> keys() {
        return keys.stream().sorted().toList();
    }
}
