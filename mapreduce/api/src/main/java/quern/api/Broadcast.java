package quern.api;

/**
 * A few records that later stages read whole. Made by {@link Records#broadcast}.
 *
 * @param <T> the records
 */
public final class Broadcast<T> {
    private final Graph.Node<T> from;
    private final Codec<T> codec;

    Broadcast(Graph.Node<T> from, Codec<T> codec) {
        this.from = from;
        this.codec = codec;
    }

    public Graph.Node<T> from() {
        return from;
    }

    public Codec<T> codec() {
        return codec;
    }
}
