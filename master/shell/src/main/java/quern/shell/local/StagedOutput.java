package quern.shell.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.io.FileTrees;
import quern.common.store.WriteProtocol;
import quern.worker.disk.WorkDirectories;

/** A local job's output while it is hidden: a directory on OUT's file system, which one rename publishes. */
final class StagedOutput {
    private static final Pattern OUTPUT_NAME = Pattern.compile("_SUCCESS|part-\\d+(\\.\\w+)*");

    private final Path target;
    private final Path hidden;
    private final Path committed;
    private final Path aside;

    StagedOutput(Path target, String job) throws IOException {
        this.target = target;
        aside = Path.of(target + ".replaced-" + job);
        // Missing parents are made on success only.
        Path beside = requireNonNull(target.getParent());
        while (!Files.exists(beside)) {
            beside = requireNonNull(beside.getParent());
        }
        if (!Files.isDirectory(beside)) {
            throw new QuernException(ErrorCode.INVALID, "Cannot write " + target + ": " + beside + " is a file.");
        }
        try {
            hidden = Files.createTempDirectory(beside, ".quern-");
        } catch (AccessDeniedException e) {
            throw new QuernException(ErrorCode.IO, "Cannot write " + target + ": permission denied.", e);
        }
        committed = Files.createDirectory(hidden.resolve("output"));
    }

    static void requireFree(Path target) {
        if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            throw new QuernException(
                    ErrorCode.ALREADY_EXISTS,
                    target + " already exists. Choose another output, or replace it with --force.");
        }
    }

    /** Where one attempt writes. */
    Path directoryOf(long write) {
        return hidden.resolve(Long.toString(write));
    }

    void commit(WriteProtocol.Written written) throws IOException {
        for (WriteProtocol.WrittenFile file : written.files()) {
            Path source = directoryOf(written.write()).resolve(file.name());
            Files.move(source, committed.resolve(file.name()), StandardCopyOption.ATOMIC_MOVE);
        }
    }

    void clear() throws IOException {
        FileTrees.delete(committed);
        Files.createDirectory(committed);
    }

    void publish(boolean force) throws IOException {
        Files.createFile(committed.resolve("_SUCCESS"));
        DurableFiles.sync(committed);
        Path parent = requireNonNull(target.getParent());
        DurableFiles.createDirectories(parent);
        if (!force || !Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            requireFree(target);
            Files.move(committed, target, StandardCopyOption.ATOMIC_MOVE);
        } else if (holdsOnlyOutput(target)) {
            Exchange.swap(committed, target);
        } else {
            replaceAndKeep();
        }
        DurableFiles.sync(parent);
    }

    private static boolean holdsOnlyOutput(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return false;
        }
        try (Stream<Path> children = Files.list(path)) {
            return children.allMatch(child ->
                    OUTPUT_NAME.matcher(String.valueOf(child.getFileName())).matches());
        }
    }

    /** Local files have no trash, and OUT may be an input that the user put last by mistake. */
    private void replaceAndKeep() throws IOException {
        Files.move(committed, aside);
        try {
            Exchange.swap(aside, target);
        } catch (QuernException e) {
            Files.move(aside, committed);
            throw e;
        }
    }

    /** Removes all that was not published, and an earlier output that was replaced. */
    void delete() {
        WorkDirectories.delete(hidden);
    }
}
