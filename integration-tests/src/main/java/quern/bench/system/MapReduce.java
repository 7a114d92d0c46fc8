package quern.bench.system;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Hadoop MapReduce on a ResourceManager and two NodeManagers. A job is a client's JVM, from start to exit. */
public final class MapReduce implements Engine, AutoCloseable {
    private static final int NODE_MANAGERS = 2;
    private static final int WEB_PORT = 8088;

    private final Hdfs hdfs;
    private final List<Program> daemons = new ArrayList<>();

    public MapReduce(Hdfs hdfs) throws IOException {
        this.hdfs = hdfs;
        try {
            daemons.add(hdfs.site().daemon(0, "yarn.server.resourcemanager.ResourceManager"));
            for (int node = 1; node <= NODE_MANAGERS; node++) {
                daemons.add(hdfs.site().daemon(node, "yarn.server.nodemanager.NodeManager"));
            }
            HadoopSite.awaitMetric(
                    WEB_PORT, "service=ResourceManager,name=ClusterMetrics", "NumActiveNMs", NODE_MANAGERS, daemons);
        } catch (IOException e) {
            daemons.forEach(Program::close);
            throw e;
        }
    }

    /** Those of YARN and of HDFS. */
    public Stream<ProcessHandle> allDaemons() {
        return Stream.concat(daemons.stream(), hdfs.daemons()).map(Program::handle);
    }

    @Override
    public Storage storage() {
        return hdfs;
    }

    @Override
    public void run(BenchJob job, String input, String output) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "quern.peers.hadoop.HadoopJobs"));
        arguments.addAll(job.peerRequest(input, output));
        hdfs.site().run(arguments, OutputStream.nullOutputStream());
    }

    @Override
    public boolean warmsUp() {
        return false;
    }

    @Override
    public void close() {
        daemons.forEach(Program::close);
    }
}
