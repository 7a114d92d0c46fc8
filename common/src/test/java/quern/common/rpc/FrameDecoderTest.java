package quern.common.rpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import quern.common.error.QuernException;

/** Sound and damaged streams, cut at random, against a reader that has all of the stream at once. */
class FrameDecoderTest {
    private static final String OVERSIZED = "oversized";

    @Test
    void findsTheFramesThatAStreamHoldsHoweverItArrives() {
        int refused = 0;
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            byte[] stream = randomStream(random);
            List<Object> expected = readWhole(ByteBuffer.wrap(stream));
            assertThat(decode(stream, random)).as("seed %d", seed).isEqualTo(expected);
            refused += expected.contains(OVERSIZED) ? 1 : 0;
        }
        assertThat(refused).isBetween(100, 900);
    }

    @Test
    void aPrefixAloneClaimsLittleMemory() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        byte[] claim = RawPeer.prefix(Frame.MAX_BODY_BYTES, Payloads.MAX_BYTES, 1, 0);
        EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder());
        channel.writeInbound(Unpooled.wrappedBuffer(RawPeer.frame("Warm", "{}")));
        long before = threads.getCurrentThreadAllocatedBytes();
        channel.writeInbound(Unpooled.wrappedBuffer(claim, new byte[100]));
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(1 << 20);
        channel.finishAndReleaseAll();
    }

    private static byte[] randomStream(Random random) {
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        for (int frames = random.nextInt(1, 6); frames > 0; frames--) {
            byte[] frame = RawPeer.frame(
                    random.nextLong(), "T".repeat(random.nextInt(256)), randomBytes(random), randomBytes(random));
            if (random.nextInt(4) == 0) {
                frame[random.nextInt(Frame.PREFIX_BYTES)] ^= (byte) (1 << random.nextInt(8));
            }
            stream.write(frame, 0, random.nextInt(10) == 0 ? random.nextInt(frame.length) : frame.length);
        }
        return stream.toByteArray();
    }

    private static byte[] randomBytes(Random random) {
        byte[] bytes = new byte[random.nextInt(1 << random.nextInt(16))];
        random.nextBytes(bytes);
        return bytes;
    }

    private static List<Object> decode(byte[] stream, Random random) {
        EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder());
        List<Object> found = new ArrayList<>();
        boolean refused = false;
        for (int at = 0; at < stream.length && !refused; ) {
            int length = Math.min(stream.length - at, 1 + random.nextInt(1 << random.nextInt(16)));
            ByteBuf piece = Unpooled.wrappedBuffer(stream, at, length);
            try {
                channel.writeInbound(piece);
            } catch (QuernException e) {
                refused = true;
            }
            assertThat(piece.refCnt()).isZero();
            at += length;
        }
        for (Frame frame = channel.readInbound(); frame != null; frame = channel.readInbound()) {
            found.add(List.of(
                    frame.callId(),
                    frame.type(),
                    ByteBuffer.wrap(frame.body()),
                    ByteBuffer.wrap(ByteBufUtil.getBytes(frame.payload()))));
            frame.payload().release();
        }
        if (refused) {
            found.add(OVERSIZED);
        }
        channel.finishAndReleaseAll();
        return found;
    }

    private static List<Object> readWhole(ByteBuffer stream) {
        List<Object> found = new ArrayList<>();
        while (stream.remaining() >= 17) {
            int body = stream.getInt();
            int payload = stream.getInt();
            long callId = stream.getLong();
            int type = stream.get() & 0xff;
            if (body < 0 || body > 64 << 20 || payload < 0 || payload > 4 << 20) {
                found.add(OVERSIZED);
                break;
            }
            if (stream.remaining() < type + body + payload) {
                break;
            }
            found.add(List.of(
                    callId,
                    ISO_8859_1.decode(take(stream, type)).toString(),
                    take(stream, body),
                    take(stream, payload)));
        }
        return found;
    }

    private static ByteBuffer take(ByteBuffer stream, int bytes) {
        stream.position(stream.position() + bytes);
        return stream.slice(stream.position() - bytes, bytes);
    }
}
