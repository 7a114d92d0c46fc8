package quern.worker.log;

import java.io.OutputStream;

/** The last bytes of a stream of any length. */
public final class Tail extends OutputStream {
    private final int capacity;
    private byte[] ring = new byte[0];
    private long written;

    public Tail(int capacity) {
        this.capacity = capacity;
    }

    @Override
    public void write(int b) {
        write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        if (length > 0 && ring.length == 0) {
            ring = new byte[capacity];
        }
        for (int done = 0; done < length; ) {
            int at = (int) (written % capacity);
            int count = Math.min(length - done, capacity - at);
            System.arraycopy(bytes, offset + done, ring, at, count);
            written += count;
            done += count;
        }
    }

    synchronized long droppedBytes() {
        return Math.max(0, written - capacity);
    }

    public synchronized byte[] toByteArray() {
        byte[] kept = new byte[(int) Math.min(written, capacity)];
        int oldest = (int) (droppedBytes() % capacity);
        System.arraycopy(ring, oldest, kept, 0, kept.length - oldest);
        System.arraycopy(ring, 0, kept, kept.length - oldest, oldest);
        return kept;
    }
}
