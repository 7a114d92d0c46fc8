package quern.worker.shuffle;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import quern.common.job.AttemptId;
import quern.engine.shuffle.ShuffleInbox;

/** One map output's segment on its way into a reduce's inbox. */
final class Transfer {
    private final AttemptId output;
    private ShuffleInbox.@Nullable Receiver receiver;
    private long missingBytes = -1;
    private boolean abandoned;

    Transfer(AttemptId output) {
        this.output = output;
    }

    AttemptId output() {
        return output;
    }

    boolean isComplete() {
        return missingBytes == 0;
    }

    /** Whether the output is gone or has been replaced, so that what still arrives of it is to be dropped. */
    boolean isAbandoned() {
        return abandoned;
    }

    void abandon() {
        abandoned = true;
    }

    void completeInPlace() {
        missingBytes = 0;
    }

    void accept(ShuffleInbox inbox, long segmentBytes, long offset, ByteBuf slice) throws IOException {
        if (receiver == null) {
            receiver = inbox.receive(output, segmentBytes);
            missingBytes = segmentBytes;
        }
        long at = offset;
        for (ByteBuffer piece : slice.nioBuffers()) {
            int length = piece.remaining();
            receiver.write(at, piece);
            at += length;
        }
        missingBytes -= slice.readableBytes();
    }
}
