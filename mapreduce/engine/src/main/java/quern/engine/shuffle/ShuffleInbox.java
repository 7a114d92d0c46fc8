package quern.engine.shuffle;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import quern.common.job.AttemptId;

/** Where a reduce collects its partition of each map output, in any order, from one thread. */
public interface ShuffleInbox {
    /** Adds a segment that lies in a file of this node. It is read in place. */
    void addLocal(AttemptId source, Path file, Segment segment);

    /** Makes room for a fetched segment. Receiving the same task's again replaces what it had sent. */
    Receiver receive(AttemptId source, long bytes) throws IOException;

    /** Takes a segment's bytes, in pieces. */
    interface Receiver {
        void write(long offset, ByteBuffer piece) throws IOException;
    }
}
