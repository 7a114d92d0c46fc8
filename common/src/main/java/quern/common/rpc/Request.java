package quern.common.rpc;

/**
 * A message that is answered with an {@code R}. Its class's simple name identifies it on the wire.
 *
 * @param <R> the reply
 */
@SuppressWarnings("UnusedTypeParameter") // Ties each reply to its request, for the compiler and for the decoder.
public interface Request<R> {
    /** A request that changes something and must apply once however often it is sent: its reply is journaled. */
    interface Once<R> extends Request<R> {}
}
