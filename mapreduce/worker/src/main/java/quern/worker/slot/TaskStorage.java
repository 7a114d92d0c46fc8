package quern.worker.slot;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.function.Supplier;
import quern.common.store.LocatedFile;
import quern.common.store.WriteProtocol;

/** Where tasks' inputs and outputs lie: the replicated store, or local files. */
public interface TaskStorage {
    /**
     * Opens a whole file, of which mostly the given range will be read.
     *
     * @param relocate tells where all its chunks are now
     */
    SeekableByteChannel open(LocatedFile file, long offset, long length, Supplier<LocatedFile> relocate)
            throws IOException;

    /** Begins one attempt's files, which nobody sees until the master commits them. */
    Output beginOutput(String job, int replicas) throws IOException;

    /** The files of one attempt. */
    interface Output extends Closeable {
        OutputStream create(String name) throws IOException;

        /** Returns once the files, all closed, are durable. */
        WriteProtocol.Written finish() throws IOException;

        /** Drops the files, unless they were finished. */
        @Override
        void close() throws IOException;
    }
}
