package quern.bench.workload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import quern.bench.input.Corpus;
import quern.bench.input.Data;
import quern.bench.input.Kind;
import quern.bench.measure.Digest;
import quern.bench.measure.Ranks;
import quern.bench.system.BenchJob;
import quern.bench.system.Workspace;
import quern.harness.Installation;
import quern.harness.Running;
import quern.harness.UserJar;

/** The jobs that are run against the peers, with their targets. */
final class Contests {
    static final String FAILED_API_WRITES = "\"(POST|PUT) [^ ]*/api/v[0-9]+/[a-z]+[^ ]* HTTP/1\\.[01]\" 5[0-9][0-9]";
    static final BenchJob COUNT = BenchJob.named("count").withQuernOptions("--column", "product");

    private static final String EXAMPLE_JOB = "examples/wordcount/src/main/java/example/WordCount.java";
    private static final String PAGERANK_ITERATIONS = "10";
    private static final Set<Peer> ALL = Set.of(Peer.SPARK_RDD, Peer.SPARK_SQL, Peer.HADOOP, Peer.DUCKDB);
    private static final Set<Peer> SPARK = Set.of(Peer.SPARK_RDD, Peer.SPARK_SQL);

    private Contests() {}

    static Contest wordCount(Context context) {
        return new Contest(BenchJob.named("wordcount"), Kind.TEXT, context.size(), Digest::of, Peer.SPARK_SQL, ALL, 5);
    }

    /** The example project's job, which works on strings and comes in a jar. */
    static Contest wordCountFromJar(Context context) throws IOException {
        Path jar = UserJar.build(
                context.workspace().work(), Files.readString(Installation.root().resolve(EXAMPLE_JOB)));
        BenchJob job = new BenchJob(List.of("wordcount"), List.of("run", "--jar", jar.toString(), "example.WordCount"));
        return new Contest(job, Kind.TEXT, context.size(), Digest::of, Peer.SPARK_SQL, ALL, 2);
    }

    static Contest tiny() {
        BenchJob job = new BenchJob(List.of("tiny"), List.of("run", "wordcount"));
        return new Contest(job, Kind.TEXT, 1 << 20, Digest::of, Peer.SPARK_RDD, ALL, 10);
    }

    static Contest sort(Context context) throws IOException {
        Digest input = Digest.of(context.inputs().file(Kind.RECORDS, context.size()));
        Contest.Summarizer sorted = output -> Digest.of(output).requireSorted(input, "The output");
        return new Contest(BenchJob.named("sort"), Kind.RECORDS, context.size(), sorted, Peer.SPARK_SQL, ALL, 3);
    }

    static Contest grep(Context context) {
        BenchJob job = BenchJob.grep(FAILED_API_WRITES);
        return new Contest(job, Kind.ACCESS, context.size(), Digest::of, Peer.SPARK_RDD, ALL, 5);
    }

    static Contest urlCount(Context context) {
        return new Contest(BenchJob.named("urlcount"), Kind.ACCESS, context.size(), Digest::of, Peer.SPARK_SQL, ALL, 4);
    }

    static Contest reverseLinks(Context context) {
        return new Contest(
                BenchJob.named("reverselinks"), Kind.LINKS, context.size(), Digest::of, Peer.SPARK_SQL, ALL, 2.5);
    }

    static Contest index(Context context) {
        return new Contest(
                BenchJob.named("index"), Corpus.DOCUMENTS, context.size() / 2, Digest::of, Peer.SPARK_RDD, SPARK, 2);
    }

    static Contest termVector(Context context) {
        return new Contest(
                BenchJob.named("termvector"), Kind.PAGES, context.size() / 2, Digest::of, Peer.SPARK_RDD, SPARK, 2);
    }

    static Contest count(Context context) {
        return onTables(COUNT, Kind.ORDERS_CSV, context);
    }

    static Contest countJson(Context context) {
        return onTables(new BenchJob(List.of("count-json"), COUNT.quernWords()), Kind.ORDERS_JSON, context);
    }

    static Contest join(Context context) {
        BenchJob job = new BenchJob(
                List.of("join"), List.of("run", "join", "--on", "customer"), List.of("orders.csv", "customers.csv"));
        return onTables(job, Corpus.SHOP, context);
    }

    /** Only Spark's SQL has readers for tables. */
    private static Contest onTables(BenchJob job, Data data, Context context) {
        return new Contest(job, data, context.size() / 2, Digest::of, Peer.SPARK_SQL, Set.of(Peer.SPARK_SQL), 2);
    }

    static Contest streaming(Context context) {
        // What is on the path may be a version manager's slow wrapper.
        String python = Running.start(List.of("python3", "-c", "import sys; print(sys.executable)"))
                .finish()
                .ok()
                .out()
                .strip();
        String mapper = Workspace.peerSource("streaming/mapper.py").toString();
        String reducer = Workspace.peerSource("streaming/reducer.py").toString();
        BenchJob job = new BenchJob(
                List.of("streaming", python, mapper, reducer),
                List.of(
                        "stream",
                        "--file",
                        mapper,
                        "--file",
                        reducer,
                        "--mapper",
                        python + " mapper.py",
                        "--reducer",
                        python + " reducer.py"));
        return new Contest(
                job,
                Kind.TEXT,
                context.size() / 4,
                Digest::of,
                Peer.SPARK_RDD,
                Set.of(Peer.SPARK_RDD, Peer.HADOOP),
                3.5);
    }

    static Contest pageRank(Context context) {
        BenchJob job = new BenchJob(
                List.of("pagerank", PAGERANK_ITERATIONS),
                List.of("run", "pagerank", "--iterations", PAGERANK_ITERATIONS));
        return new Contest(job, Kind.LINKS, context.size() / 16, Ranks::of, Peer.SPARK_RDD, SPARK, 2);
    }
}
