package quern.master.loop;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.concurrent.CompletableFuture;
import quern.common.error.QuernException;
import quern.common.rpc.Call;

/** A call made without a network. */
public record FutureCall<R>(long id, long connection, CompletableFuture<R> answer) implements Call<R> {
    public FutureCall(long id) {
        this(id, 0, new CompletableFuture<>());
    }

    @Override
    public ByteBuf payload() {
        return Unpooled.EMPTY_BUFFER;
    }

    @Override
    public void reply(R value, ByteBuf payload) {
        answer.complete(value);
    }

    @Override
    public void fail(QuernException failure) {
        answer.completeExceptionally(failure);
    }
}
