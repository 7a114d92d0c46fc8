package quern.common.rpc;

import io.netty.channel.Channel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/** Writes frames from any thread, in order. Frames that queue up together share one system call. */
final class FrameSender {
    private final Channel channel;
    private final Queue<Frame> queued = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();

    FrameSender(Channel channel) {
        this.channel = channel;
    }

    void send(Frame frame) {
        queued.add(frame);
        if (scheduled.compareAndSet(false, true)) {
            channel.eventLoop().execute(this::drain);
        }
    }

    private void drain() {
        scheduled.set(false);
        for (Frame frame = queued.poll(); frame != null; frame = queued.poll()) {
            frame.writeTo(channel);
        }
        channel.flush();
    }
}
