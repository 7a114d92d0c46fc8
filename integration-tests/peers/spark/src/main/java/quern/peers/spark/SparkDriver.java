package quern.peers.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;

/** Runs a job for each line of {@code rdd|sql IN OUT JOB ARGUMENT...}, between tabs, and answers "done". */
public final class SparkDriver {
    /** Two tasks a core, in every stage: fewer and larger tasks combine more. */
    static final int PARTS = 2 * Runtime.getRuntime().availableProcessors();

    private static final long MIN_SPLIT_BYTES = 16 << 20;

    private SparkDriver() {}

    public static void main(String[] args) throws IOException {
        SparkSession spark = SparkSession.builder()
                .appName("peer")
                .config("spark.sql.shuffle.partitions", PARTS)
                .getOrCreate();
        JavaSparkContext context = new JavaSparkContext(spark.sparkContext());
        FileSystem files = FileSystem.get(context.hadoopConfiguration());
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String request = requests.readLine(); request != null; request = requests.readLine()) {
            List<String> words = List.of(request.split("\t"));
            String input = words.get(1);
            List<String> job = words.subList(3, words.size());
            long splitBytes =
                    Math.max(files.getContentSummary(new Path(input)).getLength() / PARTS + 1, MIN_SPLIT_BYTES);
            if (words.get(0).equals("rdd")) {
                context.hadoopConfiguration().setLong("mapreduce.input.fileinputformat.split.minsize", splitBytes);
                RddJobs.plan(job, context, input).saveAsTextFile(words.get(2));
            } else {
                spark.conf().set("spark.sql.files.maxPartitionBytes", splitBytes);
                spark.read().text(input).createOrReplaceTempView("input");
                SqlJobs.plan(job, spark, input).write().text(words.get(2));
            }
            // Or the next run of the job would find its first stages done.
            spark.catalog().clearCache();
            context.getPersistentRDDs().values().forEach(rdd -> rdd.unpersist(false));
            System.out.println("done");
        }
        spark.stop();
    }
}
