package quern.common.rpc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A client that writes the protocol's bytes itself, so that it can get them wrong. */
final class RawPeer implements AutoCloseable {
    private static final int PATIENCE_MILLIS = 60_000;

    private final Socket socket;
    private final DataInputStream in;

    RawPeer(Address server) throws IOException {
        socket = new Socket(server.host(), server.port());
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(socket.getInputStream());
    }

    static byte[] greeting(int protocol) {
        return ("QUERN" + (char) protocol + "0123456789abcdef").getBytes(US_ASCII);
    }

    static byte[] proof(Secret secret, byte[] serverGreeting) {
        return secret.sign(new byte[] {'C'}, greeting(1), Arrays.copyOf(serverGreeting, 22));
    }

    static byte[] prefix(int bodyBytes, int payloadBytes, long callId, int typeBytes) {
        return ByteBuffer.allocate(17)
                .putInt(bodyBytes)
                .putInt(payloadBytes)
                .putLong(callId)
                .put((byte) typeBytes)
                .array();
    }

    static byte[] frame(long callId, String type, byte[] body, byte[] payload) {
        ByteArrayOutputStream frame = new ByteArrayOutputStream();
        frame.writeBytes(prefix(body.length, payload.length, callId, type.length()));
        frame.writeBytes(type.getBytes(US_ASCII));
        frame.writeBytes(body);
        frame.writeBytes(payload);
        return frame.toByteArray();
    }

    static byte[] frame(String type, String json) {
        return frame(1, type, json.getBytes(UTF_8), new byte[0]);
    }

    RawPeer authenticate(Secret secret) throws IOException {
        return send(proof(secret, send(greeting(1)).read(22 + 32)));
    }

    /** A server that has hung up already shows in what is read next. */
    RawPeer send(byte[] bytes) throws IOException {
        try {
            socket.getOutputStream().write(bytes);
        } catch (SocketException reset) {
            return this;
        }
        return this;
    }

    byte[] read(int bytes) throws IOException {
        return in.readNBytes(bytes);
    }

    /** The reply's type and body. */
    String call(String type, String json) throws IOException {
        send(frame(type, json));
        int bodyBytes = in.readInt();
        in.skipNBytes(Integer.BYTES + Long.BYTES);
        return new String(read(in.readUnsignedByte() + bodyBytes), UTF_8);
    }

    /** All that the server sends until it hangs up. */
    byte[] readUntilDropped() throws IOException {
        ByteArrayOutputStream rest = new ByteArrayOutputStream();
        try {
            in.transferTo(rest);
        } catch (SocketException reset) {
            return rest.toByteArray();
        }
        return rest.toByteArray();
    }

    RawPeer sayNoMore() throws IOException {
        try {
            socket.shutdownOutput();
        } catch (SocketException reset) {
            return this;
        }
        return this;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
