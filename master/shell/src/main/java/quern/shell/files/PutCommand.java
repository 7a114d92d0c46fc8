package quern.shell.files;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.StoreSettings;
import quern.common.store.FileStatus;
import quern.common.store.WriteProtocol.Mode;
import quern.common.store.client.StoreClient;
import quern.common.store.client.StoreTree;
import quern.common.store.client.StoreWrite;
import quern.shell.cli.Converters;
import quern.shell.cli.Operands;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;

@Command(
        description = {
            "Copy local files and directories into the store.",
            "With one source and no trailing /, PATH is the copy's name. Each source appears whole or not at all."
        })
public final class PutCommand implements Subcommand {
    private static final String STANDARD_INPUT = "-";

    @Parameters(
            arity = "1..*",
            paramLabel = "LOCAL... PATH",
            hideParamSyntax = true,
            description = "The sources, or - for standard input, and then where they go.")
    private List<String> paths;

    @Option(
            names = "--replicas",
            paramLabel = "N",
            converter = Converters.Replicas.class,
            description = "Copies of each chunk.")
    private int replicas;

    @Option(
            names = "--chunk-size",
            paramLabel = "SIZE",
            converter = ChunkSize.class,
            description = "The size of the chunks, at most 64MiB.")
    private int chunkBytes;

    @Option(names = "--append", description = "Add to the end of PATH, in one atomic step.")
    private boolean append;

    @Option(
            names = {"-f", "--force"},
            description = "Replace what is there, sending it to the trash.")
    private boolean force;

    static final class ChunkSize implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return Math.toIntExact(StoreSettings.CHUNK_SIZE.parser().apply(text));
        }
    }

    private record Upload(LocalSource source, String target) {}

    @Override
    public void run(Session session) throws IOException {
        if (append && force) {
            throw new QuernException(
                    ErrorCode.USAGE, "--append keeps what is there and --force replaces it. Choose one.");
        }
        Operands operands = Operands.of(paths, "put LOCAL... PATH");
        List<String> sources = operands.sources();
        String target = operands.target();
        boolean into = sources.size() > 1 || target.endsWith("/");
        if (!sources.contains(STANDARD_INPUT)) {
            putFiles(session, sources, target, into);
        } else if (into) {
            throw new QuernException(
                    ErrorCode.USAGE,
                    "Standard input has no name. Give it alone, with the full path of the file to make.");
        } else {
            putStandardInput(session, target);
        }
    }

    private void putFiles(Session session, List<String> sources, String target, boolean into) throws IOException {
        List<Upload> uploads = new ArrayList<>();
        for (String path : sources) {
            if (path.isEmpty()) {
                throw new QuernException(ErrorCode.USAGE, "A source's name is empty.");
            }
            LocalSource source = LocalSource.survey(Path.of(path));
            if (append && !source.directories().isEmpty()) {
                throw new QuernException(ErrorCode.INVALID, path + " is a directory, and only a file can be appended.");
            }
            Upload upload = new Upload(source, into ? StoreTree.child(target, source.name()) : target);
            requireFree(session, upload.target());
            uploads.add(upload);
        }
        Transfer.requireDistinct(uploads.stream().map(Upload::target).toList());
        long[] sizes =
                uploads.stream().mapToLong(upload -> upload.source().bytes()).toArray();
        boolean known = Arrays.stream(sizes).noneMatch(size -> size == Transfer.UNKNOWN_SIZE);
        StoreClient store = session.store();
        try (Transfer transfer =
                new Transfer(session.console(), known ? Arrays.stream(sizes).sum() : Transfer.UNKNOWN_SIZE)) {
            transfer.forEach(uploads, upload -> {
                try (StoreWrite write = store.beginWrite(replicas, chunkBytes)) {
                    upload.source().addTo(write, transfer::advance);
                    write.publish(upload.target(), mode());
                }
            });
            transfer.finish(
                    uploads.stream()
                            .mapToLong(upload -> upload.source().files().size())
                            .sum(),
                    target);
        }
    }

    private void putStandardInput(Session session, String target) throws IOException {
        requireFree(session, target);
        try (Transfer transfer = new Transfer(session.console(), Transfer.UNKNOWN_SIZE);
                StoreWrite write = session.store().beginWrite(replicas, chunkBytes)) {
            write.copy("", session.console().takeInput(), transfer::advance);
            write.publish(target, mode());
            transfer.finish(1, target);
        }
    }

    /** Spares the user a long copy that the master would refuse at its end. */
    private void requireFree(Session session, String target) throws IOException {
        Optional<FileStatus> existing = new StoreTree(session.master()).find(target);
        if (existing.isPresent() && mode() == Mode.CREATE) {
            throw new QuernException(
                    ErrorCode.ALREADY_EXISTS,
                    target + " already exists. "
                            + (existing.get().directory() ? "End the path with / to copy into it, or add" : "Add")
                            + " --force to replace it.");
        }
    }

    private Mode mode() {
        return append ? Mode.APPEND : force ? Mode.REPLACE : Mode.CREATE;
    }
}
