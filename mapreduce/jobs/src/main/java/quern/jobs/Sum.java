package quern.jobs;

import java.util.function.ToLongFunction;
import quern.api.Broadcast;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Emitter;
import quern.api.Pairs;
import quern.api.Reducer;

/** One number, summed over all the keys of a shuffle, for later stages to read. */
final class Sum {
    /** Each task's share of it. */
    final Broadcast<Long> parts;

    private long value = -1;

    /** The amounts must not be negative. */
    <V> Sum(Pairs<Bytes, V> pairs, ToLongFunction<Iterable<V>> amount) {
        parts = pairs.reduce(new Reducer<Bytes, V, Long>() {
                    private long part;

                    @Override
                    public void reduce(Bytes key, Iterable<V> values, Emitter<Long> out) {
                        part += amount.applyAsLong(values);
                    }

                    @Override
                    public void close(Emitter<Long> out) {
                        out.emit(part);
                    }
                })
                .broadcast(Codec.LONG);
    }

    /** For a step that is using the {@link #parts}. */
    long value(Emitter<?> out) {
        if (value < 0) {
            value = out.context().read(parts).stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
        return value;
    }
}
