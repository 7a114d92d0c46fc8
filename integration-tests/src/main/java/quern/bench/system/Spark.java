package quern.bench.system;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Spark driver that stays open, runs its tasks itself, and reads and writes HDFS. */
public final class Spark implements AutoCloseable {
    private final Hdfs hdfs;
    private final Program driver;

    public Spark(Workspace workspace, Hdfs hdfs) throws IOException {
        this.hdfs = hdfs;
        Path scratch = Files.createDirectories(hdfs.site().directory().resolve("spark"));
        ProcessBuilder builder = Workspace.peerJava(
                "spark.flags",
                List.of(
                        "-Dspark.local.dir=" + scratch,
                        "-Djava.io.tmpdir=" + scratch,
                        "-Dspark.sql.warehouse.dir="
                                + scratch.resolve("warehouse").toUri(),
                        "-Dpeers.node=0",
                        "-cp",
                        hdfs.site().conf() + ":" + workspace.classPath("spark"),
                        "quern.peers.spark.SparkDriver"));
        builder.environment().putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "localhost"));
        driver = new Program(builder, workspace.log("spark"));
    }

    /** The driver, running jobs through {@code rdd} or {@code sql}. */
    public Engine through(String api) {
        return new Engine() {
            @Override
            public Storage storage() {
                return hdfs;
            }

            @Override
            public void run(BenchJob job, String input, String output) throws IOException {
                driver.perform(Stream.concat(Stream.of(api), job.peerRequest(input, output).stream())
                        .toList());
            }
        };
    }

    @Override
    public void close() {
        driver.close();
    }
}
