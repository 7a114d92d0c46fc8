package quern.engine.shuffle;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Partitioner;
import quern.engine.memory.Words;

/** Chooses partitions from encoded keys. */
public final class Partitioners {
    /** Fixed, since every map must agree. */
    private static final long SEED = 0x2545F4914F6CDD1DL;

    private Partitioners() {}

    public static ToIntFunction<Bytes> byHash(int partitions) {
        return key ->
                (int) Math.unsignedMultiplyHigh(Words.hash(key.array(), key.offset(), key.length(), SEED), partitions);
    }

    /** Cuts the keys into ranges that share the sample evenly. */
    public static ToIntFunction<Bytes> byRange(List<Bytes> sample, int partitions) {
        List<Bytes> sorted = sample.stream().sorted().toList();
        Bytes[] boundaries = new Bytes[sorted.isEmpty() ? 0 : partitions - 1];
        Arrays.setAll(boundaries, i -> sorted.get((int) ((i + 1L) * sorted.size() / partitions)));
        long[] prefixes =
                Arrays.stream(boundaries).mapToLong(Partitioners::signedPrefix).toArray();
        return key -> {
            long prefix = signedPrefix(key);
            int below = 0;
            // The halves are fixed in advance, which leaves the processor one choice to make without guessing.
            for (int candidates = boundaries.length + 1; candidates > 1; candidates -= candidates / 2) {
                int middle = below + candidates / 2 - 1;
                int order = prefix == prefixes[middle]
                        ? key.compareTo(boundaries[middle])
                        : Long.compare(prefix, prefixes[middle]);
                below += (candidates / 2) & ~(order >> 31);
            }
            return below;
        };
    }

    public static <K> ToIntFunction<Bytes> custom(Partitioner<K> partitioner, Codec<K> keys, int partitions) {
        return key -> {
            int partition = partitioner.partition(keys.decode(key), partitions);
            if (partition < 0 || partition >= partitions) {
                throw new IllegalStateException("The partitioner chose " + partition + ", but the partitions are 0 to "
                        + (partitions - 1) + ".");
            }
            return partition;
        };
    }

    private static long signedPrefix(Bytes key) {
        return Words.prefix(key.array(), key.offset(), key.length()) ^ Long.MIN_VALUE;
    }
}
