package quern.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Optional;
import quern.api.Bytes;
import quern.common.cluster.MasterClient;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.client.NewFile;
import quern.common.store.client.StoreClient;
import quern.common.store.client.StoreTree;

/** The cluster's files. Paths are absolute. A write makes missing parents, and appears whole or not at all. */
public final class StoreFiles {
    private final MasterClient master;
    private final StoreClient store;
    private final StoreTree tree;

    /** Writes a file's bytes. If it throws, the store stays as it was. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    StoreFiles(MasterClient master) {
        this.master = master;
        store = StoreClient.forUser(master);
        tree = new StoreTree(master);
    }

    /** Reads a file, what a glob matches, or a directory's visible files in name order, as {@code quern cat} does. */
    public InputStream read(String path) {
        return new Concatenation(store, tree.visibleFiles(List.of(path)).iterator());
    }

    /** All that {@link #read} gives, which must be valid UTF-8. */
    public String readString(String path) throws IOException {
        try (InputStream in = read(path)) {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readAllBytes())).toString();
        } catch (CharacterCodingException e) {
            throw new QuernException(ErrorCode.INVALID, path + " is not UTF-8 text. Read it as bytes.", e);
        }
    }

    /** Opens one file, to read from any position. */
    public SeekableByteChannel open(String path) {
        return store.open(path);
    }

    /** Makes a file where there is none, and returns once all its replicas are durable. */
    public void write(String path, Content content) throws IOException {
        publish(path, Mode.CREATE, content);
    }

    /** Makes a file of this text in UTF-8, where there is none. */
    public void writeString(String path, String text) throws IOException {
        write(path, out -> out.write(Bytes.of(text).toArray()));
    }

    /** Like {@link #write}, but what is at the path goes to the trash. */
    public void replace(String path, Content content) throws IOException {
        publish(path, Mode.REPLACE, content);
    }

    /** Adds to the end of a file in one atomic step, or makes the file. */
    public void append(String path, Content content) throws IOException {
        publish(path, Mode.APPEND, content);
    }

    private void publish(String path, Mode mode, Content content) throws IOException {
        try (NewFile file = store.beginFile()) {
            content.writeTo(file.content());
            file.publish(path, mode);
        }
    }

    /** What is at the path, if anything. */
    public Optional<FileStatus> stat(String path) {
        return tree.find(path);
    }

    /** A directory's entries, in name order. */
    public List<FileStatus> list(String directory) {
        return tree.list(directory);
    }

    /** What a pattern such as {@code /logs/*.gz} matches, in name order. */
    public List<FileStatus> glob(String pattern) {
        return tree.glob(pattern);
    }

    /** Makes a directory and its parents, unless they are there. */
    public void createDirectories(String path) {
        master.call(new FileProtocol.MakeDirectory(path));
    }

    /** Gives a file or directory a name that is free, atomically. */
    public void rename(String from, String to) {
        master.call(new FileProtocol.Move(from, to, false));
    }

    /** Sends a file, or a directory with all in it, to the trash. {@code quern restore} brings it back. */
    public void delete(String path) {
        master.call(new FileProtocol.Remove(path, true, false));
    }
}
