package quern.common.cluster;

import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import quern.common.cluster.OperatorProtocol.Backup;
import quern.common.cluster.OperatorProtocol.ReadBackup;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.rpc.Reply;

/** Copies of the master's backups. They hold the cluster's secret, so their owner alone can read them. */
public final class Backups {
    private static final Pattern NAME = Pattern.compile("master-[0-9TZ-]+\\.backup");
    private static final int KEPT = 3;
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    private Backups() {}

    /** Copies a backup from the master to the file, whole or not at all. */
    public static void download(MasterClient master, Backup backup, Path file) throws IOException {
        DurableFiles.replace(file, out -> {
            for (long offset = 0; offset < backup.size(); ) {
                try (Reply<Done> piece = Futures.await(master.network()
                        .connection(master.address())
                        .exchange(new ReadBackup(backup.name(), offset), Unpooled.EMPTY_BUFFER, READ_TIMEOUT))) {
                    int length = piece.payload().readableBytes();
                    if (length == 0) {
                        throw new QuernException(ErrorCode.CORRUPT, "The backup " + backup.name() + " is cut short.");
                    }
                    piece.payload().readBytes(out, length);
                    offset += length;
                }
            }
        });
    }

    /** Adds a backup to the few that are kept in the directory. */
    public static void keep(MasterClient master, Backup backup, Path directory) throws IOException {
        DurableFiles.createDirectories(directory);
        download(master, backup, resolve(directory, backup.name()));
        prune(directory, backup.name());
    }

    public static Path resolve(Path directory, String name) {
        if (!NAME.matcher(name).matches()) {
            throw new QuernException(ErrorCode.INVALID, "'" + name + "' is not the name of a backup.");
        }
        return directory.resolve(name);
    }

    /** Deletes all but the latest backups. The new one stays even if a clock was set back. */
    public static void prune(Path directory, String newest) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            for (Path old : files.filter(
                            file -> NAME.matcher(file.getFileName().toString()).matches())
                    .filter(file -> !file.endsWith(newest))
                    .sorted(Comparator.reverseOrder())
                    .skip(KEPT - 1)
                    .toList()) {
                Files.delete(old);
            }
        }
    }
}
