package quern.bench.system;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import quern.common.io.FileTrees;

/** A new HDFS of a NameNode and three DataNodes, with a client that stays open. */
public final class Hdfs implements Storage, AutoCloseable {
    private static final int DATA_NODES = 3;
    private static final int WEB_PORT = 19870;

    private final HadoopSite site;
    private final List<Program> programs = new ArrayList<>();
    private final Program client;

    /** {@code synced} makes DataNodes sync each block, as Quern's nodes always do. */
    public Hdfs(Workspace workspace, boolean synced) throws IOException {
        site = new HadoopSite(workspace, synced);
        try {
            site.run(
                    List.of("-XX:TieredStopAtLevel=1", "org.apache.hadoop.hdfs.server.namenode.NameNode", "-format"),
                    OutputStream.nullOutputStream());
            programs.add(site.daemon(0, "hdfs.server.namenode.NameNode"));
            for (int node = 1; node <= DATA_NODES; node++) {
                programs.add(site.daemon(node, "hdfs.server.datanode.DataNode"));
            }
            HadoopSite.awaitMetric(
                    WEB_PORT, "service=NameNode,name=FSNamesystemState", "NumLiveDataNodes", DATA_NODES, programs);
            client = new Program(
                    site.java(0, List.of("quern.peers.hadoop.HdfsClient")), workspace.log("hadoop-clients"));
            programs.add(client);
        } catch (IOException e) {
            programs.forEach(Program::close);
            throw e;
        }
    }

    Stream<Program> daemons() {
        return programs.stream().filter(program -> !program.equals(client));
    }

    HadoopSite site() {
        return site;
    }

    /** Runs a whole {@code hdfs dfs} command, as a process. */
    public void command(Object... words) throws IOException {
        command(OutputStream.nullOutputStream(), List.of(words));
    }

    private void command(OutputStream out, List<?> words) throws IOException {
        site.run(
                Stream.concat(
                                Stream.of("org.apache.hadoop.fs.FsShell"),
                                words.stream().map(Object::toString))
                        .toList(),
                out);
    }

    /** Has the open client do one of the operations of {@code HdfsClient}. */
    public void perform(Object... words) throws IOException {
        client.perform(Stream.of(words).map(Object::toString).toList());
    }

    @Override
    public List<Path> load(Path file, String path) throws IOException {
        return NewFiles.madeBy(() -> perform("put", file, path), site.directory());
    }

    @Override
    public void read(String output, OutputStream out) throws IOException {
        cat(output + "/part-*", out);
    }

    public void cat(String glob, OutputStream out) throws IOException {
        command(out, List.of("-cat", glob));
    }

    @Override
    public void remove(String path) throws IOException {
        perform("remove", path);
    }

    @Override
    public void close() throws IOException {
        programs.forEach(Program::close);
        FileTrees.delete(site.directory());
    }
}
