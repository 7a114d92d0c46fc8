package quern.engine.streaming;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import quern.api.Bytes;
import quern.api.Combiner;
import quern.api.Emitter;
import quern.api.PairEmitter;
import quern.api.PairMapper;
import quern.api.Reducer;
import quern.api.TaskContext;
import quern.engine.failure.TaskAbort;

/** Combines with a reducer that emits lines, by making pairs of them again. */
final class LineCombiner implements Combiner<Bytes, Bytes> {
    private final Reducer<Bytes, Bytes, Bytes> reducer;
    private final PairMapper<Bytes, Bytes, Bytes> pairs;
    private @Nullable Emitter<Bytes> lines;

    LineCombiner(Reducer<Bytes, Bytes, Bytes> reducer, PairMapper<Bytes, Bytes, Bytes> pairs) {
        this.reducer = reducer;
        this.pairs = pairs;
    }

    @Override
    public void setUp(PairEmitter<Bytes, Bytes> out) throws Exception {
        lines = new Emitter<>() {
            @Override
            public void emit(Bytes line) {
                try {
                    pairs.map(line, out);
                } catch (Exception e) {
                    throw TaskAbort.code(e);
                }
            }

            @Override
            public TaskContext context() {
                return out.context();
            }
        };
        reducer.setUp(lines);
    }

    @Override
    public void combine(Bytes key, Iterable<Bytes> values, PairEmitter<Bytes, Bytes> out) throws Exception {
        reducer.reduce(key, values, requireNonNull(lines));
    }

    @Override
    public void close(PairEmitter<Bytes, Bytes> out) throws Exception {
        reducer.close(requireNonNull(lines));
    }

    @Override
    public void abort() {
        reducer.abort();
    }
}
