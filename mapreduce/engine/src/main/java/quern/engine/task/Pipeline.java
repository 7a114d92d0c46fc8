package quern.engine.task;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import quern.api.Bytes;
import quern.api.Codec;
import quern.api.Counter;
import quern.api.Emitter;
import quern.api.Graph;
import quern.api.InputFormat;
import quern.api.LongEmitter;
import quern.api.LongMapper;
import quern.api.Mapper;
import quern.api.PairEmitter;
import quern.api.PairMapper;
import quern.api.Step;
import quern.api.TaskContext;
import quern.api.Total;
import quern.common.job.Counters;
import quern.common.job.InputRange;
import quern.engine.combine.CombiningSink;
import quern.engine.combine.FoldTable;
import quern.engine.failure.Failures;
import quern.engine.input.FilePart;
import quern.engine.memory.Loan;
import quern.engine.plan.Stage;
import quern.engine.run.Cursor;
import quern.engine.shuffle.KeyGroups;
import quern.engine.shuffle.PairSink;
import quern.engine.table.TableReader;

/**
 * Runs a stage's steps. Each method runs what lies before one point of the plan, given where that point's records go,
 * so records are pushed from the source through plain calls, and steps are set up and closed in order.
 */
final class Pipeline {
    /** Takes a record, as a job's function does. */
    @FunctionalInterface
    interface Receiver<T> {
        void receive(T record) throws Exception;
    }

    @FunctionalInterface
    private interface Work {
        void run() throws Exception;
    }

    private final Attempt attempt;
    private final long inboxBytes;

    Pipeline(Attempt attempt, long inboxBytes) {
        this.attempt = attempt;
        this.inboxBytes = inboxBytes;
    }

    <T> void run(Graph.Node<T> node, Receiver<T> receiver) throws Exception {
        Emitter<T> out = new Link<>(receiver);
        switch (node) {
            case Graph.Read<T> read ->
                read(TableReader.orItself(read.input().format(), attempt.input), lending(receiver, out));
            case Graph.Using<T> using -> run(using.from(), receiver);
            case Graph.Mapped<?, T> mapped -> map(mapped, out);
            case Graph.Reduced<?, ?, T> reduced -> reduce(reduced, out);
            case Graph.Joined<?, ?, ?, T> joined -> join(joined, out);
            case Graph.Folded<?> folded -> fold(folded, out);
        }
    }

    /** Runs a feed, whose combining may use so much memory. */
    <K, V> void run(Graph.Feed<K, V> feed, Graph.Shuffle<K, V> shuffle, long budgetBytes, PairSink sink)
            throws Exception {
        switch (feed) {
            case Graph.PairFeed<?, K, V> pairs -> mapToPairs(pairs, new PairEncoder<>(shuffle, sink));
            case Graph.CombinedFeed<K, V> combined -> combine(combined, shuffle, budgetBytes, sink);
            case Graph.FoldFeed<?, ?> fold ->
                mapToLongs(fold, shuffle.keys(), budgetBytes, encoding(shuffle.values(), sink));
        }
    }

    private <S, T> void map(Graph.Mapped<S, T> mapped, Emitter<T> out) throws Exception {
        Mapper<S, T> mapper = mapped.mapper();
        around(mapper, out, () -> run(mapped.from(), record -> mapper.map(record, out)));
    }

    private <T, K, V> void mapToPairs(Graph.PairFeed<T, K, V> feed, PairEmitter<K, V> out) throws Exception {
        PairMapper<T, K, V> mapper = feed.mapper();
        around(mapper, out, () -> run(feed.from(), record -> mapper.map(record, out)));
    }

    @SuppressWarnings("unchecked") // A feed has the keys of its shuffle, which a switch cannot tell the compiler.
    private <T, K> void mapToLongs(
            Graph.FoldFeed<T, K> feed, Codec<?> codec, long budgetBytes, ObjLongConsumer<Bytes> sink) throws Exception {
        FoldTable table = new FoldTable(attempt.workspace.memory(), budgetBytes, feed.fold(), attempt.charset, sink);
        Encoder<K> keys = new Encoder<>((Codec<K>) codec, attempt.charset);
        LongEmitter<K> out = new LongEmitter<>() {
            @Override
            public void emit(K key, long value) {
                table.add(keys.encode(key), value);
            }

            @Override
            public TaskContext context() {
                return attempt;
            }
        };
        LongMapper<T, K> mapper = feed.mapper();
        around(mapper, out, () -> run(feed.from(), record -> mapper.map(record, out)));
        table.finish();
    }

    /** A fold's totals may have been added to a shuffle that has another codec than {@link Codec#LONG}. */
    @SuppressWarnings("unchecked") // A fold feeds only a shuffle of longs.
    private ObjLongConsumer<Bytes> encoding(Codec<?> values, PairSink sink) {
        Encoder<Long> encoder = new Encoder<>((Codec<Long>) values, attempt.charset);
        return (key, total) -> sink.add(key, encoder.encodeLong(total));
    }

    private <K, V> void combine(
            Graph.CombinedFeed<K, V> feed, Graph.Shuffle<K, V> shuffle, long budgetBytes, PairSink sink)
            throws Exception {
        PairEmitter<K, V> out = new PairEncoder<>(shuffle, sink);
        long upstreamBytes = feed.from() instanceof Graph.PairFeed ? 0 : budgetBytes / 2;
        CombiningSink combining = new CombiningSink(
                attempt.workspace.memory(),
                budgetBytes - upstreamBytes,
                sortsValues(shuffle),
                pairs -> around(feed.combiner(), out, () -> {
                    for (KeyGroups<V> groups = groups(pairs, shuffle); groups.nextKey(); ) {
                        feed.combiner().combine(shuffle.keys().decode(groups.key()), groups.values(), out);
                    }
                }));
        run(feed.from(), shuffle, upstreamBytes, combining);
        combining.flush();
    }

    @SuppressWarnings("unchecked") // A record is replaced by one of its own class.
    private <T> Emitter<T> lending(Receiver<T> receiver, Emitter<T> unchecked) {
        Loan loan = attempt.slot.loans().get();
        return loan == Loan.UNCHECKED
                ? unchecked
                : new Link<>(record -> {
                    receiver.receive((T) loan.lend(record));
                    loan.end();
                });
    }

    private <T> void read(InputFormat<T> format, Emitter<T> out) throws IOException {
        List<InputRange> ranges = attempt.assignment.ranges();
        double totalBytes =
                Math.max(1, ranges.stream().mapToLong(InputRange::length).sum());
        // Told that a map is done once it has read, the scheduler would not back up one that is slow to sort.
        double share =
                attempt.stage.sink() instanceof Stage.ToShuffle<?, ?> sink && !(sink.feed() instanceof Graph.FoldFeed)
                        ? 0.5
                        : 1;
        Counter readBytes = attempt.counter(Counters.INPUT_BYTES);
        for (InputRange range : ranges) {
            long before = readBytes.value();
            LongConsumer onRead = position -> attempt.progress(
                    share * (before + Math.clamp(position - range.offset(), 0, range.length())) / totalBytes);
            try (SeekableByteChannel file = Attempt.outside(() -> attempt.environment.open(range))) {
                FilePart<T> part = new FilePart<>(attempt.input, range, file, onRead, out);
                attempt.startReading(part);
                format.read(part);
            }
            readBytes.add(range.length());
        }
    }

    private <K, V, T> void reduce(Graph.Reduced<K, V, T> reduced, Emitter<T> out) throws Exception {
        Codec<K> keys = reduced.from().keys();
        try (ReduceInput input = new ReduceInput(attempt, inboxBytes)) {
            KeyGroups<V> groups = groups(input.side(0, sortsValues(reduced.from())), reduced.from());
            around(reduced.reducer(), out, () -> {
                while (groups.nextKey()) {
                    reduced.reducer().reduce(keys.decode(groups.key()), groups.values(), out);
                }
            });
        }
    }

    private <K, V, W, T> void join(Graph.Joined<K, V, W, T> joined, Emitter<T> out) throws Exception {
        try (ReduceInput input = new ReduceInput(attempt, inboxBytes)) {
            KeyGroups<V> left = groups(input.side(0, sortsValues(joined.left())), joined.left());
            KeyGroups<W> right = groups(input.side(1, sortsValues(joined.right())), joined.right());
            around(joined.joiner(), out, () -> {
                boolean hasLeft = left.nextKey();
                boolean hasRight = right.nextKey();
                while (hasLeft || hasRight) {
                    int order = !hasLeft ? 1 : !hasRight ? -1 : left.key().compareTo(right.key());
                    K key = joined.left().keys().decode(order <= 0 ? left.key() : right.key());
                    joined.joiner()
                            .join(
                                    key,
                                    order <= 0 ? left.values() : List.of(),
                                    order >= 0 ? right.values() : List.of(),
                                    out);
                    hasLeft = order <= 0 ? left.nextKey() : hasLeft;
                    hasRight = order >= 0 ? right.nextKey() : hasRight;
                }
            });
        }
    }

    @SuppressWarnings("unchecked") // A Folded<K> is a Node<Total<K>>, which a switch cannot tell the compiler.
    private <K> void fold(Graph.Folded<K> folded, Emitter<?> totals) throws IOException {
        Emitter<Total<K>> out = (Emitter<Total<K>>) totals;
        try (ReduceInput input = new ReduceInput(attempt, inboxBytes)) {
            Total<K> total = null;
            for (KeyGroups<Long> groups = groups(input.side(0, false), folded.from()); groups.nextKey(); ) {
                long count = groups.foldValues(folded.fold());
                K key = folded.from().keys().decode(groups.key());
                total = total == null ? new Total<>(key, count) : total.set(key, count);
                out.emit(total);
            }
        }
    }

    private <V> KeyGroups<V> groups(Cursor pairs, Graph.Shuffle<?, V> shuffle) {
        boolean distinct = shuffle.layout().order() == Graph.ValueOrder.DISTINCT;
        return new KeyGroups<>(
                pairs, shuffle.values(), distinct, attempt.charset, attempt.valuesRead, attempt.slot.loans());
    }

    static boolean sortsValues(Graph.Shuffle<?, ?> shuffle) {
        return shuffle.layout().order() != Graph.ValueOrder.INPUT;
    }

    private static <E> void around(Step<E> step, E out, Work work) throws Exception {
        try {
            step.setUp(out);
            work.run();
            step.close(out);
        } catch (Exception | Error e) {
            step.abort();
            throw e;
        }
    }

    private final class Link<T> implements Emitter<T> {
        private final Receiver<T> next;

        Link(Receiver<T> next) {
            this.next = next;
        }

        @Override
        public void emit(T record) {
            try {
                next.receive(record);
            } catch (Exception e) {
                throw Failures.<RuntimeException>unchecked(e);
            }
        }

        @Override
        public TaskContext context() {
            return attempt;
        }
    }

    private final class PairEncoder<K, V> implements PairEmitter<K, V> {
        private final Encoder<K> keys;
        private final Encoder<V> values;
        private final PairSink sink;

        PairEncoder(Graph.Shuffle<K, V> shuffle, PairSink sink) {
            this.keys = new Encoder<>(shuffle.keys(), attempt.charset);
            this.values = new Encoder<>(shuffle.values(), attempt.charset);
            this.sink = sink;
        }

        @Override
        public void emit(K key, V value) {
            sink.add(keys.encode(key), values.encode(value));
        }

        @Override
        public TaskContext context() {
            return attempt;
        }
    }
}
