package quern.shell.files;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.client.StoreWrite;

/**
 * A local file or tree that is to be stored, surveyed before any of it is sent. Links are followed.
 *
 * @param files with the directories, paths below the root; the empty path if the root is the one file
 * @param bytes unknown for a pipe
 */
record LocalSource(Path root, List<Path> directories, List<Path> files, long bytes) {
    static LocalSource survey(Path root) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(root, BasicFileAttributes.class);
        if (!attributes.isDirectory()) {
            long bytes = attributes.isRegularFile() ? attributes.size() : Transfer.UNKNOWN_SIZE;
            return new LocalSource(root, List.of(), List.of(Path.of("")), bytes);
        }
        Surveyor surveyor = new Surveyor(root);
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, surveyor);
        return new LocalSource(root, surveyor.directories, surveyor.files, surveyor.bytes);
    }

    String name() {
        return Objects.toString(root.toAbsolutePath().normalize().getFileName(), "");
    }

    void addTo(StoreWrite write, LongConsumer progress) throws IOException {
        for (Path directory : directories) {
            write.directory(directory.toString());
        }
        for (Path file : files) {
            write.copy(file.toString(), root.resolve(file), progress);
        }
    }

    private static final class Surveyor extends SimpleFileVisitor<Path> {
        private final Path root;
        private final List<Path> directories = new ArrayList<>();
        private final List<Path> files = new ArrayList<>();
        private long bytes;

        Surveyor(Path root) {
            this.root = root;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            directories.add(belowRoot(directory));
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!attributes.isRegularFile()) {
                throw refusal(
                        file, attributes.isSymbolicLink() ? "it is a link to nothing" : "it is not a regular file");
            }
            files.add(belowRoot(file));
            bytes += attributes.size();
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
            if (failure instanceof FileSystemLoopException) {
                throw refusal(file, "it links to a directory that holds it");
            }
            throw failure;
        }

        private Path belowRoot(Path path) {
            if (!Path.of(path.toString()).equals(path)) {
                throw refusal(path, "its name is not UTF-8");
            }
            return root.relativize(path);
        }

        private static QuernException refusal(Path path, String reason) {
            return new QuernException(
                    ErrorCode.INVALID, "Cannot store " + path + ": " + reason + ". Nothing was copied.");
        }
    }
}
