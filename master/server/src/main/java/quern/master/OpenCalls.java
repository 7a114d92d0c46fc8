package quern.master;

import io.netty.buffer.ByteBuf;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import quern.common.error.QuernException;
import quern.common.rpc.Call;
import quern.common.rpc.ForwardingCall;

/** The calls that a reign has taken and not answered, so that their senders can be sent elsewhere when it ends. */
final class OpenCalls {
    private final Set<Call<?>> open = ConcurrentHashMap.newKeySet();
    private volatile @Nullable QuernException ending;

    <R> Call<R> watch(Call<R> call) {
        Call<R> watched = new ForwardingCall<>(call) {
            @Override
            public void reply(R value, ByteBuf payload) {
                open.remove(this);
                super.reply(value, payload);
            }

            @Override
            public void fail(QuernException failure) {
                open.remove(this);
                super.fail(failure);
            }
        };
        open.add(watched);
        QuernException late = ending;
        if (late != null) {
            watched.fail(late);
        }
        return watched;
    }

    /** Fails those that are open, and any that come later. */
    void failAll(QuernException failure) {
        ending = failure;
        open.forEach(call -> call.fail(failure));
    }
}
