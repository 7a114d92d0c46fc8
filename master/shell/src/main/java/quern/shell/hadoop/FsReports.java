package quern.shell.hadoop;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.settings.Units;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Exit;
import quern.shell.cli.Session;
import quern.shell.console.Printable;
import quern.shell.console.Words;

/** The {@code hadoop fs} commands that describe files, in the columns that scripts cut from Hadoop's. */
final class FsReports {
    private final Session session;
    private final StoreTree tree;
    private final FsArguments args;

    FsReports(Session session, FsArguments args) throws IOException {
        this.session = session;
        this.tree = new StoreTree(session.master());
        this.args = args;
    }

    void list() {
        for (FileStatus match : tree.expand(args.paths())) {
            if (!match.directory() || args.has("-d")) {
                list(match);
            } else if (args.has("-R")) {
                tree.walk(match, _ -> true).stream().skip(1).forEach(this::list);
            } else {
                List<FileStatus> entries = tree.list(match.path());
                if (!entries.isEmpty() && !args.has("-C")) {
                    print("Found %d items", entries.size());
                }
                entries.forEach(this::list);
            }
        }
    }

    private void list(FileStatus entry) {
        if (args.has("-C")) {
            print("%s", name(entry));
            return;
        }
        print(
                "%s %3s %s supergroup %10s %s %s",
                entry.directory() ? "drwxr-xr-x" : "-rw-r--r--",
                entry.directory() ? "-" : entry.replicas(),
                Location.USER,
                size(entry.size()),
                Words.time(entry.modifiedMillis()),
                name(entry));
    }

    void usage() throws IOException {
        for (FileStatus match : tree.expand(args.paths())) {
            for (FileStatus entry : match.directory() && !args.has("-s") ? tree.list(match.path()) : List.of(match)) {
                FileProtocol.Usage usage = measure(entry);
                print("%s  %s  %s", size(usage.bytes()), size(usage.replicatedBytes()), name(entry));
            }
        }
    }

    void count() throws IOException {
        for (FileStatus match : tree.expand(args.paths())) {
            FileProtocol.Usage usage = measure(match);
            print("%12d %12d %18s %s", usage.directories(), usage.files(), size(usage.bytes()), name(match));
        }
    }

    void test() {
        if (args.flags().isEmpty()) {
            throw new QuernException(ErrorCode.USAGE, "-test needs one of -e, -d, -f, -s and -z.");
        }
        List<FileStatus> matches = tree.glob(args.paths().getFirst());
        boolean holds = !matches.isEmpty()
                && matches.stream()
                        .allMatch(match -> args.flags().stream().allMatch(flag -> switch (flag) {
                            case "-d" -> match.directory();
                            case "-f" -> !match.directory();
                            case "-s" -> match.size() > 0;
                            case "-z" -> match.size() == 0;
                            default -> true;
                        }));
        if (!holds) {
            throw new Exit(1);
        }
    }

    private FileProtocol.Usage measure(FileStatus entry) throws IOException {
        return session.master().call(new FileProtocol.MeasureUsage(entry.path()));
    }

    private String size(long bytes) {
        return args.has("-h") ? Units.formatSize(bytes) : Long.toString(bytes);
    }

    private static String name(FileStatus entry) {
        return Printable.name(entry.path());
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    private void print(String format, Object... values) {
        session.console().print(String.format(Locale.ROOT, format, values));
    }
}
