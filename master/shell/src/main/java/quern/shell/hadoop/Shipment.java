package quern.shell.hadoop;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.FileTrees;
import quern.engine.streaming.hadoop.Archives;
import quern.engine.streaming.hadoop.Configuration;
import quern.shell.cli.Session;
import quern.shell.files.GetCommand;

/** Gathers {@code -files} and {@code -archives} in a temporary directory, as plain files with the names to ship. */
final class Shipment implements Closeable {
    private final Session session;
    private final Configuration conf;
    private final Path directory;
    private final Map<String, String> sourcesByName = new HashMap<>();
    private final List<Path> files = new ArrayList<>();

    /** The configuration is told what each task must unpack. */
    Shipment(Session session, Configuration conf) throws IOException {
        this.session = session;
        this.conf = conf;
        this.directory = Files.createTempDirectory("quern-shipment");
    }

    List<Path> files() {
        return files;
    }

    /** Adds {@code URI[#NAME]}. A directory travels as an archive. */
    void add(String entry, boolean archive) throws IOException {
        String[] parts = entry.split("#", 2);
        Location location = Location.of(parts[0], true);
        String name = parts.length > 1
                ? parts[1]
                : String.valueOf(Path.of(location.path()).normalize().getFileName());
        if (name.matches("\\.{0,2}") || name.contains("/")) {
            throw new QuernException(
                    ErrorCode.USAGE, "In " + entry + ", '" + name + "' must be a plain name for the task's directory.");
        }
        String earlier = sourcesByName.putIfAbsent(name, location.path());
        if (earlier == null) {
            stage(fetch(location), name, archive ? Archives.suffixOf(location.path()) : Optional.empty());
        } else if (!earlier.equals(location.path())) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    earlier + " and " + location.path() + " would both be " + name
                            + " in a task's directory. Rename one with #NAME.");
        }
    }

    private Path fetch(Location location) throws IOException {
        if (location.local()) {
            return Path.of(location.path()).toRealPath();
        }
        Path copy = directory.resolve(".fetched-" + files.size());
        OwnCommand.run(session, new GetCommand(), List.of(location.path(), copy.toString()));
        return copy;
    }

    private void stage(Path source, String name, Optional<String> archiveSuffix) throws IOException {
        boolean tree = Files.isDirectory(source);
        if (!tree && archiveSuffix.isEmpty()) {
            files.add(Files.createSymbolicLink(directory.resolve(name), source));
            return;
        }
        String packed = ".archive-" + files.size() + (tree ? ".zip" : archiveSuffix.orElseThrow());
        conf.set(Configuration.ARCHIVE + name, packed);
        files.add(
                tree
                        ? zip(source, directory.resolve(packed))
                        : Files.createSymbolicLink(directory.resolve(packed), source));
    }

    private static Path zip(Path tree, Path target) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(target)));
                Stream<Path> paths = Files.walk(tree, FileVisitOption.FOLLOW_LINKS)) {
            for (Path path : paths.skip(1).toList()) {
                zip.putNextEntry(new ZipEntry(tree.relativize(path) + (Files.isDirectory(path) ? "/" : "")));
                if (Files.isRegularFile(path)) {
                    Files.copy(path, zip);
                }
            }
        }
        return target;
    }

    @Override
    public void close() throws IOException {
        FileTrees.delete(directory);
    }
}
