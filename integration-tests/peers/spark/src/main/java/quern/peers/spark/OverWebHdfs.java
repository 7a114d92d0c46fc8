package quern.peers.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;

/** Uses a directory of Quern's through Hadoop's own client: CSV to Parquet to CSV, then {@code hadoop fs} commands. */
public final class OverWebHdfs {
    private OverWebHdfs() {}

    public static void main(String[] args) throws Exception {
        String root = args[0];
        try (SparkSession spark =
                SparkSession.builder().config("spark.sql.shuffle.partitions", 2).getOrCreate()) {
            spark.read()
                    .option("header", true)
                    .schema("city STRING, visits LONG")
                    .csv(root + "/visits.csv")
                    .write()
                    .partitionBy("city")
                    .parquet(root + "/by-city");
            spark.read()
                    .parquet(root + "/by-city")
                    .groupBy("city")
                    .sum("visits")
                    .orderBy("city")
                    .write()
                    .csv(root + "/totals");
            useShell(spark.sparkContext().hadoopConfiguration(), root + "/shell");
        }
    }

    private static void useShell(Configuration configuration, String directory) throws Exception {
        Path file = new Path(directory, "file");
        FileSystem store = file.getFileSystem(configuration);
        try (OutputStream out = store.create(file)) {
            out.write("one ".getBytes(UTF_8));
        }
        try (OutputStream out = store.append(file)) {
            out.write("two".getBytes(UTF_8));
        }
        String[][] commands = {
            {"-cp", "-p", directory + "/file", directory + "/removed"},
            {"-mv", directory + "/file", directory + "/moved"},
            {"-rm", directory + "/removed"},
            {"-ls", "-R", directory},
            {"-count", directory}
        };
        for (String[] command : commands) {
            if (new FsShell(configuration).run(command) != 0) {
                throw new IllegalStateException("hadoop fs " + String.join(" ", command) + " failed");
            }
        }
    }
}
