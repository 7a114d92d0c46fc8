package quern.shell.hadoop;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.engine.text.Compressors;
import quern.shell.cli.Session;

/** The {@code hadoop fs} commands that read files in ways that Quern's own do not. */
final class FsContents {
    private static final int END_BYTES = 1024;

    private final Session session;
    private final StoreTree tree;
    private final FsArguments args;

    FsContents(Session session, FsArguments args) throws IOException {
        this.session = session;
        this.tree = new StoreTree(session.master());
        this.args = args;
    }

    void text() throws IOException {
        for (FileStatus file : tree.visibleFiles(args.paths())) {
            try (InputStream stored = open(file, 0);
                    InputStream text =
                            file.size() == 0 ? stored : Compressors.decompress(Compressors.of(file.path()), stored)) {
                text.transferTo(session.console().out());
            } catch (EOFException e) {
                throw new QuernException(ErrorCode.INVALID, file.path() + " is truncated.", e);
            }
        }
    }

    void printEnd(boolean last) throws IOException {
        for (FileStatus file : tree.visibleFiles(args.paths())) {
            try (InputStream stored = open(file, last ? Math.max(0, file.size() - END_BYTES) : 0)) {
                session.console().out().write(stored.readNBytes(END_BYTES));
            }
        }
    }

    /** Like Hadoop's it replaces the local file, but only once the new one is whole. */
    void merge() throws IOException {
        List<FileStatus> files =
                tree.visibleFiles(args.sources().stream().map(Location::inStore).toList());
        Path target = Path.of(Location.onThisMachine(args.target()));
        if (Files.isDirectory(target)) {
            throw new QuernException(ErrorCode.INVALID, target + " is a directory. Name the file to make.");
        }
        Files.createDirectories(requireNonNull(target.getParent()));
        Path partial = target.resolveSibling(
                ".quern-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try {
            concatenate(files, partial);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    private void concatenate(List<FileStatus> files, Path target) throws IOException {
        try (OutputStream out = Files.newOutputStream(target, StandardOpenOption.CREATE_NEW)) {
            for (FileStatus file : files) {
                try (InputStream stored = open(file, 0)) {
                    stored.transferTo(out);
                }
                if (args.has("-nl") && (file.size() > 0 || !args.has("-skip-empty-file"))) {
                    out.write('\n');
                }
            }
        }
    }

    private InputStream open(FileStatus file, long position) throws IOException {
        return Channels.newInputStream(session.store().open(file.path()).position(position));
    }
}
