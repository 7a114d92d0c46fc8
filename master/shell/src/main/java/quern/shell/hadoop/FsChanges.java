package quern.shell.hadoop;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.WriteProtocol;
import quern.common.store.client.StoreTree;
import quern.common.store.client.StoreWrite;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.files.GetCommand;
import quern.shell.files.PutCommand;
import quern.shell.files.RemoveCommand;
import quern.shell.files.ReplicateCommand;

/** The {@code hadoop fs} commands that copy or change files. Most are Quern's own, in other words. */
final class FsChanges {
    private static final String STANDARD_INPUT = "-";

    private final Session session;
    private final StoreTree tree;
    private final FsArguments args;

    FsChanges(Session session, FsArguments args) throws IOException {
        this.session = session;
        this.tree = new StoreTree(session.master());
        this.args = args;
    }

    void put() throws IOException {
        String target = Location.inStore(args.target());
        boolean into = args.target().matches("(?s)\\.|.*/")
                || tree.find(target).filter(FileStatus::directory).isPresent();
        run(
                new PutCommand(),
                flag("-f", "--force"),
                localSources(),
                List.of(into ? StoreTree.child(target, "") : target));
    }

    void append() throws IOException {
        for (String source : localSources()) {
            run(new PutCommand(), List.of("--append", source, Location.inStore(args.target())));
        }
    }

    private List<String> localSources() {
        return args.sources().stream()
                .map(source -> source.equals(STANDARD_INPUT) ? source : Location.onThisMachine(source))
                .toList();
    }

    void get() throws IOException {
        String target = Location.onThisMachine(args.target());
        run(
                new GetCommand(),
                flag("-f", "--force"),
                args.sources().stream().map(Location::inStore).toList(),
                List.of(Files.isDirectory(Path.of(target)) ? target + "/" : target));
    }

    void rename(Subcommand command) throws IOException {
        run(command, flag("-f", "--force"), args.paths());
    }

    void remove(boolean recursive) throws IOException {
        run(
                new RemoveCommand(),
                recursive ? List.of("-r") : List.of(),
                flag("-f", "-f"),
                flag("-skipTrash", "--purge"),
                args.paths());
    }

    void removeEmpty() throws IOException {
        for (FileStatus match : tree.expand(args.paths())) {
            if (!match.directory() || !tree.list(match.path()).isEmpty()) {
                throw new QuernException(ErrorCode.INVALID, match.path() + " is not an empty directory.");
            }
            session.master().call(new FileProtocol.Remove(match.path(), true, false));
        }
    }

    void touch() throws IOException {
        for (String path : args.paths()) {
            Optional<FileStatus> existing = tree.find(path);
            if (existing.isEmpty()) {
                try (StoreWrite write = session.store().beginWrite(0, 0)) {
                    write.copy("", Channels.newChannel(InputStream.nullInputStream()), _ -> {});
                    write.publish(path, WriteProtocol.Mode.CREATE);
                }
            } else if (existing.get().directory() || existing.get().size() > 0) {
                throw new QuernException(ErrorCode.ALREADY_EXISTS, path + " exists, and is not an empty file.");
            }
        }
    }

    void replicate() throws IOException {
        for (String path : args.operands().subList(1, args.operands().size())) {
            run(
                    new ReplicateCommand(),
                    List.of(Location.inStore(path), args.operands().getFirst()));
        }
    }

    private List<String> flag(String hadoops, String own) {
        return args.has(hadoops) ? List.of(own) : List.of();
    }

    @SafeVarargs
    private void run(Subcommand command, List<String>... words) throws IOException {
        List<String> line = new ArrayList<>();
        for (List<String> some : words) {
            line.addAll(some);
        }
        OwnCommand.run(session, command, line);
    }
}
