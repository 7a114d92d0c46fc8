package quern.bench.system;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import quern.bench.measure.Timing;

/** Finds the files in which a store put a file's replicas. */
final class NewFiles {
    private NewFiles() {}

    static List<Path> madeBy(Timing.Work work, Path directory) throws IOException {
        Set<Path> before = list(directory);
        work.run();
        return list(directory).stream().filter(file -> !before.contains(file)).toList();
    }

    private static Set<Path> list(Path directory) throws IOException {
        Set<Path> files = new HashSet<>();
        Files.walkFileTree(directory, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (attributes.isRegularFile()) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException deletedMeanwhile) {
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }
}
