package quern.common.rpc;

import io.netty.buffer.ByteBuf;
import java.util.concurrent.CompletableFuture;

/** An answer with its payload, which closing releases. */
public record Reply<R>(R value, ByteBuf payload) implements AutoCloseable {
    /** Gives up on a call, releasing its payload whether or not it has arrived. */
    public static void discard(CompletableFuture<? extends Reply<?>> call) {
        call.thenAccept(Reply::close);
    }

    @Override
    public void close() {
        payload.release();
    }
}
