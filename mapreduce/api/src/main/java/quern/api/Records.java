package quern.api;

import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Records on their way through a plan. Steps between two shuffles run together, in one task, with no copying.
 *
 * @param <T> the records
 */
public class Records<T> {
    private final Graph.Node<T> node;

    Records(Graph.Node<T> node) {
        this.node = node;
    }

    /** Turns each record into one other. */
    public final <U> Records<U> map(Function<? super T, ? extends U> function) {
        return flatMap((record, out) -> out.emit(function.apply(record)));
    }

    /** Turns each record into any number of others. */
    public final <U> Records<U> flatMap(Mapper<T, U> mapper) {
        return new Records<>(new Graph.Mapped<>(node, mapper));
    }

    public final Records<T> filter(Predicate<? super T> keep) {
        return flatMap((record, out) -> {
            if (keep.test(record)) {
                out.emit(record);
            }
        });
    }

    /** Turns each record into any number of pairs, to be brought together by key. */
    public final <K, V> Pairs<K, V> mapToPairs(Codec<K> keys, Codec<V> values, PairMapper<T, K, V> mapper) {
        return Pairs.of(new Graph.PairFeed<>(node, mapper), keys, values);
    }

    /** Turns each record into any number of keyed numbers, to be folded. This is the fastest way to count. */
    public final <K> LongPairs<K> mapToLong(Codec<K> keys, LongMapper<T, K> mapper) {
        return new LongPairs<>(keys, fold -> new Graph.FoldFeed<>(node, mapper, fold));
    }

    /** Puts the records in the codec's order, across all the output's parts. */
    public final Records<T> sort(Codec<T> codec) {
        return mapToPairs(codec, Codec.BYTES, (record, out) -> out.emit(record, Bytes.EMPTY))
                .partitionByRange()
                .reduce((record, copies, out) -> {
                    for (Bytes ignored : copies) {
                        out.emit(record);
                    }
                });
    }

    /** Gathers the records, 16 MiB at most, for every task of the stages that are {@link #using} them. */
    public final Broadcast<T> broadcast(Codec<T> codec) {
        return new Broadcast<>(node, codec);
    }

    /** Lets the functions that run in the same task as this step {@link TaskContext#read} the broadcast. */
    public final Records<T> using(Broadcast<?> broadcast) {
        return new Records<>(new Graph.Using<>(node, broadcast));
    }

    /** Ends the plan. Each task of the last stage writes one part of the output. */
    public final Plan write(Output<? super T> output) {
        return new Plan(new Graph.Write<>(node, output));
    }
}
