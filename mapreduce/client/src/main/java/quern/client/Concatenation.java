package quern.client;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.Iterator;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreClient;

/** Files one after another. Unlike the JDK's SequenceInputStream, it does not open the unread ones to close them. */
final class Concatenation extends InputStream {
    private final StoreClient store;
    private final Iterator<FileStatus> unopened;
    private InputStream current = InputStream.nullInputStream();

    Concatenation(StoreClient store, Iterator<FileStatus> files) {
        this.store = store;
        unopened = files;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = current.read(bytes, offset, length);
        while (count < 0 && unopened.hasNext()) {
            current.close();
            current = Channels.newInputStream(store.open(unopened.next().path()));
            count = current.read(bytes, offset, length);
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        current.close();
    }
}
