package quern.common.rpc;

import io.netty.buffer.ByteBuf;
import quern.common.error.QuernException;

/** A call that passes everything on to another, for a subclass to step in between. */
public abstract class ForwardingCall<R> implements Call<R> {
    private final Call<R> call;

    protected ForwardingCall(Call<R> call) {
        this.call = call;
    }

    @Override
    public long id() {
        return call.id();
    }

    @Override
    public long connection() {
        return call.connection();
    }

    @Override
    public ByteBuf payload() {
        return call.payload();
    }

    @Override
    public void reply(R value, ByteBuf payload) {
        call.reply(value, payload);
    }

    @Override
    public void fail(QuernException failure) {
        call.fail(failure);
    }
}
