package quern.client;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;

/** Finds the jar to ship for a class. */
final class ClassOrigin {
    private ClassOrigin() {}

    /** The jar that the class came from. A directory of classes, as an IDE runs them, is packed into one. */
    static Path jarOf(Class<?> type) throws IOException {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (source == null || !source.getLocation().getProtocol().equals("file")) {
            throw new QuernException(
                    ErrorCode.INVALID,
                    type.getName()
                            + " was not loaded from a local jar or directory. Name its jar with JobRequest.of(jar, className).");
        }
        Path origin = Path.of(URI.create(source.getLocation().toString()));
        return Files.isDirectory(origin) ? pack(origin) : origin;
    }

    /** The same classes give the same bytes, so the next job finds its runners warm. */
    private static Path pack(Path classes) throws IOException {
        Path directory = Files.createTempDirectory("quern-job");
        Path jar = directory.resolve("classes.jar");
        directory.toFile().deleteOnExit();
        jar.toFile().deleteOnExit();
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)));
                Stream<Path> tree = Files.walk(classes)) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList()) {
                ZipEntry entry = new ZipEntry(classes.relativize(file).toString());
                entry.setTime(0);
                out.putNextEntry(entry);
                Files.copy(file, out);
            }
        }
        return jar;
    }
}
