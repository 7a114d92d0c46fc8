package quern.engine.shuffle;

import java.nio.charset.Charset;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import quern.api.Bytes;
import quern.api.BytesBuilder;
import quern.api.Codec;
import quern.api.Counter;
import quern.api.Numbers;
import quern.engine.memory.Loan;
import quern.engine.run.Cursor;

/** Steps through sorted records key by key, streaming each key's values. */
public final class KeyGroups<V> {
    private final Cursor records;
    private final Codec<V> codec;
    private final boolean distinct;
    private final Counter valuesRead;
    private final BytesBuilder key;
    private final Bytes view;
    private final Loan keyLoan;
    private final Loan valueLoan;
    private final Values values = new Values();

    private enum State {
        /** The cursor's record has been given out, or there is none yet. */
        SPENT,
        /** The cursor is on a value of the current key. */
        VALUE,
        /** The cursor is on the first value of the next key. */
        NEXT_KEY,
        END
    }

    private State state = State.NEXT_KEY;
    private boolean iterated;

    public KeyGroups(
            Cursor records,
            Codec<V> codec,
            boolean distinct,
            Charset charset,
            Counter valuesRead,
            Supplier<Loan> loans) {
        this.keyLoan = loans.get();
        this.valueLoan = loans.get();
        this.records = records;
        this.codec = codec;
        this.distinct = distinct;
        this.valuesRead = valuesRead;
        this.key = new BytesBuilder(charset);
        this.view = Bytes.movable(charset);
        if (!records.next()) {
            state = State.END;
        }
    }

    /** Moves to the next key, past any values that were not read. Returns false at the end. */
    public boolean nextKey() {
        while (hasValue()) {
            var _ = nextValue();
        }
        keyLoan.end();
        if (state == State.END) {
            return false;
        }
        key.clear().append(records.array, records.offset, records.keyLength);
        state = State.VALUE;
        iterated = false;
        return true;
    }

    /** Valid until the next key. */
    public Bytes key() {
        return keyLoan.start(key.view());
    }

    /** The current key's values, which can be read once. */
    public Iterable<V> values() {
        return values;
    }

    /** Folds the current key's values, which are in {@link Codec#LONG}. */
    public long foldValues(LongBinaryOperator fold) {
        long total = Numbers.decodeLong(nextValue());
        while (hasValue()) {
            total = fold.applyAsLong(total, Numbers.decodeLong(nextValue()));
        }
        return total;
    }

    private boolean hasValue() {
        while (state == State.SPENT) {
            valueLoan.end();
            if (!records.next()) {
                state = State.END;
            } else if (!records.repeatsKey()) {
                state = State.NEXT_KEY;
            } else if (!distinct || !records.repeatsPair()) {
                state = State.VALUE;
            }
        }
        return state == State.VALUE;
    }

    /** The next value, still encoded. */
    private Bytes nextValue() {
        state = State.SPENT;
        valuesRead.increment();
        return valueLoan.start(view.moveTo(records.array, records.offset + records.keyLength, records.valueLength));
    }

    @SuppressWarnings("IterableAndIterator") // One object serves every key; a second pass is refused.
    private final class Values implements Iterable<V>, Iterator<V> {
        @Override
        public Iterator<V> iterator() {
            if (iterated) {
                throw new IllegalStateException(
                        "A key's values are streamed, so they can be read only once. Copy those that you need again.");
            }
            iterated = true;
            return this;
        }

        @Override
        public boolean hasNext() {
            return hasValue();
        }

        @Override
        public V next() {
            if (!hasValue()) {
                throw new NoSuchElementException();
            }
            return codec.decode(nextValue());
        }
    }
}
