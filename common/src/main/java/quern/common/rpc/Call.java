package quern.common.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import quern.common.error.QuernException;

/** The server's side of one request. The first answer counts; it may come from any thread, at any later time. */
public interface Call<R> {
    /** Unique across clients, and the same on every retry. */
    long id();

    /** Identifies the connection that the request came on, for {@link Routes#onDisconnect}. */
    long connection();

    /** Valid until the call is answered. Retain it to keep it longer. */
    ByteBuf payload();

    /** Answers, taking ownership of the payload. */
    void reply(R value, ByteBuf payload);

    default void reply(R value) {
        reply(value, Unpooled.EMPTY_BUFFER);
    }

    void fail(QuernException failure);
}
