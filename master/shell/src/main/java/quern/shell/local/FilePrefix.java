package quern.shell.local;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Path;

/** A local file as long as it was at submission. What is appended later, as to a live log, stays unread. */
final class FilePrefix implements SeekableByteChannel {
    private final Path path;
    private final FileChannel file;
    private final long size;
    private long position;

    FilePrefix(Path path, long size) throws IOException {
        this.path = path;
        this.file = FileChannel.open(path);
        this.size = size;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        if (position >= size) {
            return -1;
        }
        int count = file.read(target.slice().limit((int) Math.min(target.remaining(), size - position)), position);
        if (count < 0) {
            throw new EOFException(path + " became shorter while the job read it.");
        }
        target.position(target.position() + count);
        position += count;
        return count;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long offset) {
        position = offset;
        return this;
    }

    @Override
    public long size() {
        return size;
    }

    @Override
    public int write(ByteBuffer source) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long length) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return file.isOpen();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
