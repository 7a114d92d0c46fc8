package quern.bench.system;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quern.bench.measure.Memory;
import quern.client.QuernClient;
import quern.common.cluster.ClusterStatus;
import quern.common.io.DurableFiles;
import quern.common.json.Json;
import quern.harness.Cluster;
import tools.jackson.databind.JsonNode;

/** A local cluster, and an open shell that runs its jobs. */
public final class QuernCluster implements Engine, Storage, AutoCloseable {
    private final Cluster cluster;
    private final Path log;
    private final Program shell;

    /** The options are those of {@code cluster start}. */
    public QuernCluster(Workspace workspace, List<String> options) throws IOException {
        cluster = Cluster.start(options.toArray());
        log = workspace.log("quern-commands");
        shell = new Program(cluster.process("shell"), log);
    }

    public Cluster cluster() {
        return cluster;
    }

    /** Runs a whole command, as a process. */
    public void command(Object... words) throws IOException {
        Program.run(cluster.process(words), log, OutputStream.nullOutputStream());
    }

    @Override
    public Storage storage() {
        return this;
    }

    @Override
    public void run(BenchJob job, String input, String output) throws IOException {
        describe(job, input, output);
    }

    /** Runs a job, and returns it as JSON. */
    public JsonNode describe(BenchJob job, String input, String output) throws IOException {
        String answer = shell.ask(Stream.concat(job.quernCommand(input, output).stream(), Stream.of("--json"))
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" ")));
        Files.writeString(log, answer + "\n", StandardOpenOption.APPEND);
        JsonNode status = Json.MAPPER.readTree(answer);
        if (!status.path("state").asString().equals("succeeded")) {
            throw new IOException("Quern's job failed: " + status.path("error").asString(""));
        }
        return status;
    }

    @Override
    public List<Path> load(Path file, String path) throws IOException {
        return NewFiles.madeBy(() -> command("put", file, path), cluster.home().directory());
    }

    /** Stores a text that exists nowhere else, with any of put's options. */
    public List<Path> load(DurableFiles.Content text, String path, String... options) throws IOException {
        Object[] words =
                Stream.concat(Stream.of("put", "-", path), Stream.of(options)).toArray();
        return NewFiles.madeBy(
                () -> {
                    try (Program put = new Program(cluster.process(words), log)) {
                        text.writeTo(put.in());
                        put.finish(OutputStream.nullOutputStream());
                    }
                },
                cluster.home().directory());
    }

    @Override
    public void read(String output, OutputStream out) throws IOException {
        try (QuernClient client = QuernClient.connect(cluster.home().directory());
                InputStream parts = client.files().read(output)) {
            parts.transferTo(out);
        }
    }

    @Override
    public void remove(String path) {
        cluster.ok("rm", "-r", "-f", "--purge", path);
    }

    public boolean isRunning() {
        return Files.exists(cluster.home().directory());
    }

    /** Waits until every node is live and every chunk has all its replicas. */
    public void awaitHealth() throws IOException {
        Patience.await("the cluster to recover", () -> {
            ClusterStatus status = cluster.status();
            return status.chunks().underReplicated() == 0
                    && status.nodes().stream().allMatch(node -> node.state() == ClusterStatus.NodeState.LIVE);
        });
    }

    /** The most memory that any live runner has held. */
    public long peakRunnerBytes() throws IOException {
        long peak = 0;
        for (ProcessHandle runner : cluster.nodes().stream()
                .flatMap(node -> node.process().stream())
                .flatMap(ProcessHandle::children)
                .toList()) {
            peak = Math.max(peak, Memory.bytes(runner, "VmHWM"));
        }
        return peak;
    }

    /** One of Linux's measures of the master's memory, such as VmRSS. */
    public long masterBytes(String measure) throws IOException {
        return Memory.bytes(cluster.master().process().orElseThrow(), measure);
    }

    @Override
    public void close() {
        shell.close();
        cluster.close();
    }
}
