package quern.master.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.EmptyHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import quern.common.io.DurableFiles;
import quern.common.rpc.Payloads;

/** The answer to one request, on its way to the wire. */
final class Response {
    private static final HttpHeaders SAFEGUARDS = new DefaultHttpHeaders()
            .set(
                    "Content-Security-Policy",
                    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'")
            .set("X-Content-Type-Options", "nosniff")
            .set("Cross-Origin-Resource-Policy", "same-origin")
            .set("Cross-Origin-Opener-Policy", "same-origin")
            .set("Referrer-Policy", "same-origin")
            .set("Cache-Control", "no-store");

    private final Wire wire;
    private final Limits limits;
    private final boolean headOnly;
    private final HttpHeaders headers = SAFEGUARDS.copy();
    private boolean started;

    Response(Wire wire, Limits limits, boolean headOnly) {
        this.wire = wire;
        this.limits = limits;
        this.headOnly = headOnly;
    }

    HttpHeaders headers() {
        return headers;
    }

    boolean isStarted() {
        return started;
    }

    void sendContinue() {
        var _ = wire.send(new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
    }

    void send(int status, byte[] body) throws IOException {
        begin().set("Content-Length", body.length);
        ChannelFuture sent = wire.send(new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1,
                HttpResponseStatus.valueOf(status),
                headOnly ? Unpooled.EMPTY_BUFFER : Unpooled.wrappedBuffer(body),
                headers,
                EmptyHttpHeaders.INSTANCE));
        Wire.await(sent, limits.idleTime());
    }

    /** Reads each piece while the one before is sent, and the first before the status, which can then tell of a failure. */
    void stream(String name, ReadableByteChannel source, long length) throws IOException {
        long left = headOnly ? 0 : length;
        ByteBuf first = readPiece(source, left);
        left -= first.readableBytes();
        begin().set("Content-Length", length)
                .set("Content-Type", "application/octet-stream")
                .set("Content-Disposition", "attachment; filename*=UTF-8''" + escape(name))
                .set("Content-Security-Policy", "sandbox; default-src 'none'");
        var _ = wire.send(new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK, headers));
        ChannelFuture sent = wire.send(first);
        wire.resetOnClose(true);
        while (left > 0) {
            ByteBuf piece = readPiece(source, left);
            left -= piece.readableBytes();
            ChannelFuture previous = sent;
            sent = wire.send(piece);
            Wire.await(previous, limits.idleTime());
        }
        Wire.await(wire.send(LastHttpContent.EMPTY_LAST_CONTENT), limits.idleTime());
        wire.resetOnClose(false);
    }

    /** The last chunk, which tells the client that it has all, goes out only if the content does not fail. */
    void sendChunked(DurableFiles.Content content) throws IOException {
        var _ = wire.send(new DefaultHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, begin().set("Transfer-Encoding", "chunked")));
        if (!headOnly) {
            content.writeTo(new OutputStream() {
                @Override
                public void write(int value) throws IOException {
                    write(new byte[] {(byte) value}, 0, 1);
                }

                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    Wire.await(wire.send(Unpooled.copiedBuffer(bytes, offset, length)), limits.idleTime());
                }
            });
        }
        Wire.await(wire.send(LastHttpContent.EMPTY_LAST_CONTENT), limits.idleTime());
    }

    private static String escape(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A");
    }

    private HttpHeaders begin() {
        if (started) {
            throw new IllegalStateException("The request is answered already");
        }
        started = true;
        return headers;
    }

    private static ByteBuf readPiece(ReadableByteChannel source, long left) throws IOException {
        int bytes = (int) Math.min(left, Wire.BULK_BYTES);
        ByteBuf piece = Payloads.allocate(bytes);
        try {
            ByteBuffer room = piece.nioBuffer(0, bytes);
            while (room.hasRemaining()) {
                if (source.read(room) < 0) {
                    throw new EOFException("The file ended early.");
                }
            }
            return piece.writerIndex(bytes).retain();
        } finally {
            piece.release();
        }
    }
}
