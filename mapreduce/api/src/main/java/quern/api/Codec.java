package quern.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Turns values into bytes and back, for a shuffle. Keys are equal when their bytes are, and are sorted by them,
 * unsigned. Every codec here keeps its values' natural order. Nulls cannot be encoded.
 *
 * @param <T> the values
 */
public interface Codec<T> {
    /** Costs nothing: the bytes themselves, decoded as a borrowed view. */
    Codec<Bytes> BYTES = of((bytes, out) -> out.append(bytes), bytes -> bytes);

    /** UTF-8, so in order of code points. */
    Codec<String> STRING = of((text, out) -> out.append(text), bytes -> bytes.decode(UTF_8));

    Codec<Long> LONG = of(Numbers::encodeLong, Numbers::decodeLong);
    Codec<Integer> INT = LONG.as(Integer::longValue, Long::intValue);
    Codec<Boolean> BOOLEAN = LONG.as(flag -> flag ? 1L : 0L, number -> number != 0);

    /** In the order of {@link Double#compare}. */
    Codec<Double> DOUBLE = of(Numbers::encodeDouble, Numbers::decodeDouble);

    /** Appends the value's bytes. */
    void encode(T value, BytesBuilder out);

    /** Reads back exactly the bytes that {@link #encode} appended. They are borrowed. */
    T decode(Bytes bytes);

    static <T> Codec<T> of(BiConsumer<T, BytesBuilder> encoder, Function<Bytes, T> decoder) {
        return new Codec<>() {
            @Override
            public void encode(T value, BytesBuilder out) {
                encoder.accept(value, out);
            }

            @Override
            public T decode(Bytes bytes) {
                return decoder.apply(bytes);
            }
        };
    }

    /**
     * A Java record, ordered by its first component, then its second, and so on. Components may be primitives and their
     * boxes, strings, {@link Bytes}, enums, and lists and records of these.
     */
    static <R extends Record> Codec<R> record(Class<R> type) {
        return RecordCodecs.of(type);
    }

    /** A composite key, ordered by its first part and then its second. */
    static <A, B> Codec<Pair<A, B>> pair(Codec<A> first, Codec<B> second) {
        return of(
                (pair, out) -> {
                    Parts.append(first, pair.key(), out);
                    Parts.append(second, pair.value(), out);
                },
                bytes -> {
                    Parts parts = new Parts(bytes);
                    return new Pair<>(parts.next(first), parts.next(second));
                });
    }

    /** Ordered item by item, a shorter list first. */
    static <E> Codec<List<E>> list(Codec<E> items) {
        return of((list, out) -> list.forEach(item -> Parts.append(items, item, out)), bytes -> {
            List<E> list = new ArrayList<>();
            for (Parts parts = new Parts(bytes); parts.hasNext(); ) {
                list.add(parts.next(items));
            }
            return list;
        });
    }

    /** A codec for another type that converts to this one and back. */
    default <U> Codec<U> as(Function<U, T> to, Function<T, U> from) {
        return of((value, out) -> encode(to.apply(value), out), bytes -> from.apply(decode(bytes)));
    }

    /** The same values in descending order. */
    default Codec<T> reversed() {
        return of(
                (value, out) -> {
                    int start = out.length();
                    Parts.append(this, value, out);
                    Parts.invert(out.view().array(), start, out.length());
                },
                bytes -> {
                    Bytes copy = bytes.copy();
                    Parts.invert(copy.array(), 0, copy.length());
                    return new Parts(copy).next(this);
                });
    }
}
