package quern.engine.task;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;
import java.util.List;
import quern.common.job.InputRange;
import quern.engine.shuffle.ShuffleInbox;

/** All that one attempt may touch outside the engine. Only {@link #progress} is called from other threads. */
public interface TaskEnvironment {
    /** A fresh directory that holds the job's shipped files. The job's code may write there. */
    Path workDirectory();

    /** A fresh directory for spills. */
    Path scratchDirectory();

    /** Where a stage with a shuffle sink leaves its output. */
    Path shuffleOutput();

    /** Opens the range's whole file for reading. The engine reads into heap buffers, and mostly within the range. */
    SeekableByteChannel open(InputRange range) throws IOException;

    /** Starts a file of the job's output. The engine writes it in large blocks and closes it on success only. */
    OutputStream createOutput(String name) throws IOException;

    /** What each task of that stage broadcast, in task order. */
    List<byte[]> broadcast(int stage);

    /** Returns once the inbox has this task's partition from every task of every stage that it reads. */
    void fetchShuffle(ShuffleInbox inbox) throws IOException;

    /** Says that the task is moving, and how far it is, from 0 to 1. Throws to stop an attempt that was killed. */
    void progress(double fraction);
}
