package quern.shell.files;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.List;
import quern.common.error.QuernException;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Session;

/** Copies stored files to standard output. */
final class Printer {
    private static final int BUFFER_BYTES = 256 << 10;

    private final Session session;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    private final boolean limited;
    private long linesLeft;

    private Printer(Session session, boolean limited, long lines) {
        this.session = session;
        this.limited = limited;
        this.linesLeft = lines;
    }

    static void printAll(Session session, List<String> patterns) throws IOException {
        new Printer(session, false, Long.MAX_VALUE).print(patterns);
    }

    static void printLines(Session session, List<String> patterns, int lines) throws IOException {
        new Printer(session, true, lines).print(patterns);
    }

    private void print(List<String> patterns) throws IOException {
        for (FileStatus file : new StoreTree(session.master()).visibleFiles(patterns)) {
            if (linesLeft > 0) {
                print(file);
            }
        }
    }

    private void print(FileStatus file) throws IOException {
        try (ReadableByteChannel source = session.store().open(file.path())) {
            while (linesLeft > 0 && source.read(buffer.clear()) >= 0) {
                // Behind a slow terminal a read never has to wait, and so would never notice Ctrl-C.
                if (Thread.interrupted()) {
                    throw QuernException.from(new InterruptedException());
                }
                session.console().out().write(buffer.array(), 0, limited ? takeLines() : buffer.position());
            }
        }
    }

    /** Counts off the buffer's lines, and returns how many of its bytes are wanted. */
    private int takeLines() {
        int length = 0;
        while (length < buffer.position() && linesLeft > 0) {
            if (buffer.get(length++) == '\n') {
                linesLeft--;
            }
        }
        return length;
    }
}
