package quern.master.journal;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;

/**
 * Loads RocksDB's native library from a copy in the master's directory. Left to itself, RocksDB unpacks 17 MB into the
 * temporary directory at every start, and a killed process leaves them there.
 */
final class RocksLibrary {
    private static boolean loaded;

    private RocksLibrary() {}

    static synchronized void load(Path cache) throws IOException {
        if (loaded) {
            return;
        }
        URL packed = RocksDB.class.getResource("/" + Environment.getJniLibraryFileName("rocksdb"));
        if (packed == null) {
            throw new QuernException(ErrorCode.INVALID, "This build of Quern lacks RocksDB for this kind of machine.");
        }
        long checksum =
                ((JarURLConnection) packed.openConnection()).getJarEntry().getCrc();
        Path directory = cache.resolve(Long.toHexString(checksum)).toAbsolutePath();
        // The name that RocksDB.loadLibrary looks for, which is not the one in its jar.
        String name = Environment.getJniLibraryFileName("rocksdbjni");
        Path library = directory.resolve(name);
        if (!Files.exists(library)) {
            DurableFiles.createDirectories(directory);
            deleteOtherVersions(cache, name);
            try (InputStream in = packed.openStream()) {
                DurableFiles.replace(library, in::transferTo);
            }
        }
        try {
            RocksDB.loadLibrary(List.of(directory.toString()));
        } catch (UnsatisfiedLinkError e) {
            throw new QuernException(
                    ErrorCode.IO,
                    "Cannot load RocksDB: " + e.getMessage()
                            + ". The master's directory must be on a file system that is not mounted noexec.",
                    e);
        }
        loaded = true;
    }

    /** The directory may hold a user's files too. */
    private static void deleteOtherVersions(Path cache, String name) throws IOException {
        try (DirectoryStream<Path> versions = Files.newDirectoryStream(cache, Files::isDirectory)) {
            for (Path version : versions) {
                Files.deleteIfExists(version.resolve(name));
            }
        }
    }
}
