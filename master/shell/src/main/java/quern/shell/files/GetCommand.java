package quern.shell.files;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.io.FileTrees;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreClient;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Operands;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(description = {"Copy a file or a tree out of the store.", "A failure leaves no partial file."})
public final class GetCommand implements Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "PATH... LOCAL",
            hideParamSyntax = true,
            description = "The sources, and then the copy's name, or a directory with a trailing /.")
    private List<String> paths;

    @Option(
            names = {"-f", "--force"},
            description = "Replace local files.")
    private boolean force;

    /** The entries start with the root. It is copied to a hidden name beside the target, and renamed when whole. */
    private record Download(List<FileStatus> entries, Path target, Path partial) {
        Path below(Path root, FileStatus entry) {
            return Path.of(
                    root.toString(),
                    entry.path().substring(entries.getFirst().path().length()));
        }
    }

    @Override
    public void run(Session session) throws IOException {
        Operands operands = Operands.of(paths, "get PATH... LOCAL");
        StoreTree tree = new StoreTree(session.master());
        List<FileStatus> sources = tree.expand(operands.sources());
        List<Download> downloads = new ArrayList<>();
        for (FileStatus source : sources) {
            Path target = target(source, sources.size() > 1);
            Path partial = target.resolveSibling(
                    ".quern-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
            downloads.add(new Download(tree.walk(source, _ -> true), target, partial));
            requireFree(downloads.getLast());
        }
        Transfer.requireDistinct(downloads.stream().map(Download::target).toList());
        try (Cleanup _ = new Cleanup(downloads.stream().map(Download::partial).toList())) {
            copy(session, downloads);
        }
    }

    private Path target(FileStatus source, boolean several) {
        String typed = paths.getLast();
        Path local = Path.of(typed);
        boolean into =
                several || typed.matches("(?s)(.*/)?\\.{0,2}") || (!source.directory() && Files.isDirectory(local));
        return (into ? local.resolve(StoreTree.name(source.path())) : local).toAbsolutePath();
    }

    /** Local files have no trash, so even --force deletes none that the copy does not replace. */
    private void requireFree(Download download) throws IOException {
        Path target = download.target();
        if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        if (!force) {
            throw new QuernException(
                    ErrorCode.ALREADY_EXISTS,
                    target + " already exists. Choose another name, or add --force to replace it.");
        }
        Map<Path, FileStatus> copies = download.entries().stream()
                .collect(Collectors.toMap(entry -> download.below(target, entry), entry -> entry));
        try (Stream<Path> existing = Files.walk(target)) {
            existing.forEach(path -> {
                FileStatus copy = copies.get(path);
                if (copy == null
                        || !(copy.directory()
                                ? Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                                : Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS))) {
                    throw new QuernException(
                            ErrorCode.ALREADY_EXISTS,
                            path
                                    + " is in the way, and --force replaces only files with files. Remove it, or choose another name.");
                }
            });
        }
    }

    private void copy(Session session, List<Download> downloads) throws IOException {
        Map<Path, FileStatus> files = new LinkedHashMap<>();
        for (Download download : downloads) {
            Files.createDirectories(requireNonNull(download.partial().getParent()));
            for (FileStatus entry : download.entries()) {
                if (entry.directory()) {
                    Files.createDirectory(download.below(download.partial(), entry));
                } else {
                    files.put(download.below(download.partial(), entry), entry);
                }
            }
        }
        StoreClient store = session.store();
        try (Transfer transfer = new Transfer(
                session.console(),
                files.values().stream().mapToLong(FileStatus::size).sum())) {
            transfer.forEach(List.copyOf(files.entrySet()), file -> {
                try (FileChannel local =
                        FileChannel.open(file.getKey(), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
                    store.copy(file.getValue().path(), local, transfer::advance);
                }
            });
            for (Download download : downloads) {
                publish(download);
            }
            transfer.finish(files.size(), paths.getLast());
        }
    }

    private void publish(Download download) throws IOException {
        requireFree(download);
        if (Files.isDirectory(download.target())) {
            FileTrees.delete(download.target());
        }
        Files.move(download.partial(), download.target(), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Deletes what is left of the partial copies, also when a signal ends the process. */
    private static final class Cleanup implements AutoCloseable {
        private final List<Path> partials;
        private final Thread hook = new Thread(this::delete);

        Cleanup(List<Path> partials) {
            this.partials = partials;
            Runtime.getRuntime().addShutdownHook(hook);
        }

        private void delete() {
            try {
                for (Path partial : partials) {
                    FileTrees.delete(partial);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() {
            delete();
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }
}
