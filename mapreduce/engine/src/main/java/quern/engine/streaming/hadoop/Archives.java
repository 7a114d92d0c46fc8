package quern.engine.streaming.hadoop;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import quern.api.Output.Compression;
import quern.common.settings.Units;
import quern.engine.text.Compressors;

/** Unpacks an {@code -archives} entry. Links are made last and never followed, so nothing is written outside. */
public final class Archives {
    private static final List<String> SUFFIXES = List.of(".zip", ".jar", ".tar", ".tar.gz", ".tgz");
    private static final long MAX_BYTES = 32L << 30;
    private static final int MAX_ENTRIES = 1_000_000;

    private final Path root;
    private final Runnable onProgress;
    private final Map<Path, String> links = new LinkedHashMap<>();
    private final byte[] buffer = new byte[64 << 10];
    private long bytes;
    private int entries;

    private Archives(Path root, Runnable onProgress) {
        this.root = root;
        this.onProgress = onProgress;
    }

    /** The ending of the name, if it is that of an archive that can be unpacked. */
    public static Optional<String> suffixOf(String name) {
        return SUFFIXES.stream().filter(name.toLowerCase(Locale.ROOT)::endsWith).findFirst();
    }

    /** Makes the directory, in which every file is executable. */
    static void unpack(Path archive, Path directory, Runnable onProgress) throws IOException {
        Archives unpacker = new Archives(Files.createDirectory(directory).toRealPath(), onProgress);
        switch (suffixOf(archive.toString()).orElseThrow()) {
            case ".zip", ".jar" -> unpacker.unzip(archive);
            case ".tar" -> unpacker.untar(archive, Compression.NONE);
            default -> unpacker.untar(archive, Compression.GZIP);
        }
        unpacker.makeLinks();
    }

    private void unzip(Path archive) throws IOException {
        try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                Path path = admit(entry.getName());
                if (entry.isUnixSymlink()) {
                    links.put(path, zip.getUnixSymlink(entry));
                } else {
                    try (InputStream content = zip.getInputStream(entry)) {
                        make(path, entry.isDirectory(), content);
                    }
                }
            }
        }
    }

    private void untar(Path archive, Compression compression) throws IOException {
        try (InputStream file = Files.newInputStream(archive);
                TarArchiveInputStream tar = new TarArchiveInputStream(Compressors.decompress(compression, file))) {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                Path path = admit(entry.getName());
                if (entry.isSymbolicLink()) {
                    links.put(path, entry.getLinkName());
                } else if (entry.isLink()) {
                    Files.createDirectories(path.resolveSibling("."));
                    Files.createLink(path, admit(entry.getLinkName()));
                } else {
                    make(path, entry.isDirectory(), tar);
                }
            }
        }
    }

    private Path admit(String name) throws IOException {
        if (++entries > MAX_ENTRIES) {
            throw new IOException("It has more than " + MAX_ENTRIES + " entries");
        }
        Path path = root.resolve(name).normalize();
        if (!path.startsWith(root)) {
            throw new IOException("Its entry " + name + " would lie outside it");
        }
        return path;
    }

    private void make(Path path, boolean directory, InputStream content) throws IOException {
        Files.createDirectories(directory ? path : requireNonNull(path.getParent()));
        if (directory) {
            return;
        }
        try (OutputStream file = Files.newOutputStream(path)) {
            for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
                bytes += count;
                if (bytes > MAX_BYTES) {
                    throw new IOException("It holds more than " + Units.formatSize(MAX_BYTES));
                }
                file.write(buffer, 0, count);
                onProgress.run();
            }
        }
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }

    /** A link may point anywhere, as a Python environment's does to its interpreter, but none may lie under another. */
    private void makeLinks() throws IOException {
        for (Path link : links.keySet()) {
            Files.createDirectories(requireNonNull(link.getParent()));
        }
        for (Map.Entry<Path, String> link : links.entrySet()) {
            if (Files.exists(link.getKey(), LinkOption.NOFOLLOW_LINKS)) {
                throw new IOException(
                        "Its entry " + root.relativize(link.getKey()) + " is a link, and also a file or directory");
            }
            Files.createSymbolicLink(link.getKey(), Path.of(link.getValue()));
        }
    }
}
