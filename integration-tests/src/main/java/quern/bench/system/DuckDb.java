package quern.bench.system;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import quern.common.io.FileTrees;

/** DuckDB in one open process, from a local file to a local file, with no replicas and no sync. */
public final class DuckDb implements Engine, Storage, AutoCloseable {
    private final Path root;
    private final Program database;

    public DuckDb(Workspace workspace) throws IOException {
        root = Files.createTempDirectory(workspace.work(), "duckdb");
        database = new Program(
                Workspace.peerJava(
                        "duckdb.flags",
                        List.of(
                                "-Djava.io.tmpdir=" + root,
                                "-cp",
                                workspace.classPath("duckdb"),
                                "quern.peers.duckdb.DuckJobs")),
                workspace.log("duckdb"));
    }

    @Override
    public Storage storage() {
        return this;
    }

    @Override
    public void run(BenchJob job, String input, String output) throws IOException {
        database.perform(job.peerRequest(local(input).toString(), local(output).toString()));
    }

    @Override
    public List<Path> load(Path file, String path) throws IOException {
        Files.createDirectories(requireNonNull(local(path).getParent()));
        return List.of(Files.createSymbolicLink(local(path), file));
    }

    @Override
    public void read(String output, OutputStream out) throws IOException {
        Files.copy(local(output), out);
    }

    @Override
    public void remove(String path) throws IOException {
        FileTrees.delete(local(path));
    }

    private Path local(String path) {
        return root.resolve(path.substring(1));
    }

    @Override
    public void close() throws IOException {
        database.close();
        FileTrees.delete(root);
    }
}
