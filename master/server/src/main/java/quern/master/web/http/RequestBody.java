package quern.master.web.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.time.Duration;

/** A request's body. It ends only where the client said it would: one that is cut short fails instead. */
final class RequestBody implements ReadableByteChannel {
    private final Wire wire;
    private final Duration idleTime;
    private ByteBuf current = Unpooled.EMPTY_BUFFER;
    private boolean complete;

    RequestBody(Wire wire, Duration idleTime) {
        this.wire = wire;
        this.idleTime = idleTime;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        return read(target, idleTime);
    }

    int read(ByteBuffer target, Duration patience) throws IOException {
        while (!current.isReadable()) {
            if (complete) {
                return -1;
            }
            advance(patience);
        }
        int bytes = Math.min(current.readableBytes(), target.remaining());
        target.put(current.nioBuffer(current.readerIndex(), bytes));
        current.skipBytes(bytes);
        return bytes;
    }

    boolean isComplete() {
        return complete;
    }

    /** Drops what is still to come, for this long at most. */
    void skip(Duration limit) throws IOException {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!complete && System.nanoTime() - deadline < 0) {
            advance(Duration.ofNanos(deadline - System.nanoTime()));
        }
    }

    private void advance(Duration patience) throws IOException {
        close();
        HttpContent part = (HttpContent) wire.receive(patience);
        if (part.decoderResult().isFailure()) {
            part.release();
            throw new HttpError(400, "The body's chunked encoding is broken.");
        }
        current = part.content();
        complete = part instanceof LastHttpContent;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {
        current.release();
        current = Unpooled.EMPTY_BUFFER;
    }
}
