package quern.worker.slot;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.function.Supplier;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.store.LocatedFile;
import quern.common.store.WriteProtocol;
import quern.common.store.client.StoreClient;
import quern.common.store.client.StoreWrite;

/** Tasks' files in the replicated store, read from and first written to their own node. */
public final class StoreStorage implements TaskStorage {
    private final StoreClient store;

    public StoreStorage(MasterClient master, NodeRef ownNode) {
        store = new StoreClient(master, ownNode);
    }

    @Override
    public SeekableByteChannel open(LocatedFile file, long offset, long length, Supplier<LocatedFile> relocate) {
        return store.open(file, offset, length, relocate);
    }

    @Override
    public Output beginOutput(String job, int replicas) {
        StoreWrite write = store.beginWrite(replicas, 0);
        return new Output() {
            @Override
            public OutputStream create(String name) {
                return write.create(name);
            }

            @Override
            public WriteProtocol.Written finish() throws IOException {
                return write.finish();
            }

            @Override
            public void close() {
                write.close();
            }
        };
    }
}
