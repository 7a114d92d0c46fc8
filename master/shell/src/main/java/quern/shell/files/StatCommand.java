package quern.shell.files;

import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import quern.common.cluster.MasterClient;
import quern.common.cluster.NodeRef;
import quern.common.settings.Units;
import quern.common.store.Chunk;
import quern.common.store.FileProtocol;
import quern.common.store.FileStatus;
import quern.common.store.LocatedChunk;
import quern.common.store.LocatedFile;
import quern.common.store.client.StoreTree;
import quern.shell.cli.Session;
import quern.shell.cli.Subcommand;
import quern.shell.console.Console;
import quern.shell.console.Printable;
import quern.shell.console.Table;
import quern.shell.console.Words;

@Command(description = "Show a file's size, and the nodes that hold its chunks.")
public final class StatCommand implements Subcommand {
    @Parameters(arity = "1..*", paramLabel = "PATH", description = "Files, directories or globs.")
    private List<String> paths;

    @Option(names = "--json", description = "Print a line of JSON for each path.")
    private boolean json;

    private record Details(
            String path, boolean directory, long size, int replicas, long modifiedMillis, List<ChunkDetails> chunks) {}

    private record ChunkDetails(String id, int size, List<String> nodes) {
        static ChunkDetails of(LocatedChunk located) {
            Chunk chunk = located.chunk();
            return new ChunkDetails(
                    Chunk.name(chunk.id()),
                    chunk.length(),
                    located.nodes().stream().map(NodeRef::id).toList());
        }
    }

    @Override
    public void run(Session session) throws IOException {
        for (FileStatus match : new StoreTree(session.master()).expand(paths)) {
            Details details = describe(session.master(), match);
            if (json) {
                session.console().printJson(details);
            } else {
                print(details, session.console());
            }
        }
    }

    private static Details describe(MasterClient master, FileStatus status) {
        if (status.directory()) {
            return new Details(status.path(), true, 0, 0, status.modifiedMillis(), List.of());
        }
        LocatedFile file = master.call(new FileProtocol.Open(status.path()));
        return new Details(
                file.path(),
                false,
                file.size(),
                file.replicas(),
                status.modifiedMillis(),
                file.chunks().stream().map(ChunkDetails::of).toList());
    }

    private static void print(Details details, Console console) {
        String kind = details.directory()
                ? "a directory"
                : Words.count(details.size(), "byte") + " in "
                        + Words.count(details.chunks().size(), "chunk") + ", "
                        + Words.count(details.replicas(), "replica");
        console.print(
                Printable.name(details.path()) + ": " + kind + ", changed " + Words.time(details.modifiedMillis()));
        Table chunks = new Table().alignRight(2);
        for (ChunkDetails chunk : details.chunks()) {
            chunks.row(
                    "",
                    chunk.id(),
                    Units.formatSize(chunk.size()),
                    chunk.nodes().isEmpty() ? "missing" : String.join(" ", chunk.nodes()));
        }
        chunks.printTo(console);
    }
}
