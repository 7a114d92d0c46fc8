package quern.common.io;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** Changes to local files that survive a power cut. */
public final class DurableFiles {
    private DurableFiles() {}

    /** Content that is too large to hold in memory. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    public static void replace(Path file, byte[] content) throws IOException {
        replace(file, out -> out.write(content));
    }

    /** Gives the file this content, whole or not at all, readable by its owner alone. */
    public static void replace(Path file, Content content) throws IOException {
        Path directory = requireNonNull(file.toAbsolutePath().getParent());
        Path temporary = Files.createTempFile(directory, ".quern", ".tmp");
        try {
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(temporary))) {
                content.writeTo(out);
            }
            sync(temporary);
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
        sync(directory);
    }

    /** Renames a file or directory that is itself durable. */
    public static void move(Path source, Path target) throws IOException {
        Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
        sync(requireNonNull(target.toAbsolutePath().getParent()));
    }

    /** Makes a directory and its missing parents. */
    public static void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Path parent = requireNonNull(directory.toAbsolutePath().getParent());
            createDirectories(parent);
            Files.createDirectories(directory);
            sync(parent);
        }
    }

    public static void syncTree(Path root) throws IOException {
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.toList()) {
                sync(path);
            }
        }
    }

    /** Forces a file's bytes, or a directory's entries, to the disk. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
