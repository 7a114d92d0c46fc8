package quern.master.journal;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.io.FileTrees;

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
        Path library = directory.resolve(Environment.getJniLibraryFileName("rocksdbjni"));
        if (!Files.exists(library)) {
            FileTrees.delete(cache);
            DurableFiles.createDirectories(directory);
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
}
