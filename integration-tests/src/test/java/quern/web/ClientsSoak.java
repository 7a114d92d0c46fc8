package quern.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import quern.harness.Cluster;
import quern.harness.Installation;

/** The manual's recipes with the real clients, over HTTP and HTTPS. {@code scripts/soak clients} installs those. */
@ParameterizedClass
@ValueSource(strings = {"off-loopback", "always"})
class ClientsSoak {
    private static final Path CLIENTS =
            Path.of(System.getProperty("quern.clients", Installation.root() + "/.build/clients"));

    private static Cluster cluster;

    @Parameter
    private String tls;

    @TempDir
    private Path directory;

    @BeforeParameterizedClassInvocation
    static void start(String tls) {
        cluster = Cluster.start("--nodes", 1, "--set", "replicas=1", "--set", "tls=" + tls);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        cluster.close();
    }

    @Test
    void theSettingChoosesTheScheme() {
        assertThat(cluster.status().web()).startsWith(tls.equals("always") ? "https:" : "http:");
    }

    @Test
    void curl() throws IOException {
        new Recipes(cluster, directory).bash(Recipes.under("curl"));

        assertThat(directory.resolve("copy.csv")).hasSameBinaryContentAs(directory.resolve("visits.csv"));
    }

    @Test
    void pandas() throws IOException {
        python(Recipes.under("pandas") + """
                import fsspec, numpy as np
                large = pd.DataFrame({"n": range(500_000), "x": np.random.default_rng(1).integers(1 << 62, size=500_000)})
                large.to_csv(f"{root}/large é+.csv", index=False, storage_options=quern)
                large.to_parquet(f"{root}/large.parquet", storage_options=quern)
                large.to_csv("local.csv", index=False)
                assert pd.read_csv(f"{root}/large é+.csv", storage_options=quern).equals(large)
                assert pd.read_parquet(f"{root}/large.parquet", storage_options=quern).equals(large)

                visits.to_parquet(f"{root}/by-city", partition_cols=["city"], storage_options=quern)
                assert pd.read_parquet(f"{root}/by-city", storage_options=quern).visits.sum() == 12

                fs, _ = fsspec.core.url_to_fs(root, **quern)
                fs.cp("/pandas/visits.csv", "/pandas/copy.csv")
                fs.mv("/pandas/copy.csv", "/pandas/moved.csv")
                assert fs.glob("/pandas/[cm]*.csv") == ["/pandas/moved.csv"]
                assert fs.ukey("/pandas/moved.csv") == fs.ukey("/pandas/visits.csv")
                fs.rm("/pandas/by-city", recursive=True)
                assert not fs.exists("/pandas/by-city")
                """);

        assertThat(cluster.ok("cat", "/pandas/moved.csv").out()).isEqualTo("city,visits\nOslo,3\nLima,5\nOslo,4\n");
        assertThat(directory.resolve("local.csv"))
                .hasBinaryContent(cluster.ok("cat", "/pandas/large é+.csv").bytes());
    }

    @Test
    void theHdfsPackage() throws IOException {
        Files.writeString(Files.createDirectories(directory.resolve("tree/sub")).resolve("a b"), "x".repeat(5 << 20));

        String printed = python(Recipes.under("The `hdfs` package") + """
                client.upload("/python", "tree")
                client.upload("/python", "tree", overwrite=True)
                client.rename("/python/tree", "/python/moved")
                assert [path for path, _, _ in client.walk("/python")] == ["/python", "/python/moved", "/python/moved/sub"]
                assert client.content("/python")["fileCount"] == 2
                assert client.status("/python/absent", strict=False) is None
                client.download("/python/moved", "back")
                client.write("relative", iter([b"a", b"b"]))
                assert client.delete("relative") and not client.delete("relative")
                """);

        assertThat(printed).isEqualTo("first\nsecond\n\n");
        assertThat(directory.resolve("back/sub/a b")).hasSameBinaryContentAs(directory.resolve("tree/sub/a b"));
    }

    @Test
    void spark() throws IOException {
        cluster.put(
                "/spark/visits.csv",
                "city,visits\n" + "Oslo,3\nSão Paulo+,5\nOslo,4\n".repeat(100_000),
                "--chunk-size",
                "1MiB");
        Recipes recipes = new Recipes(cluster, directory);
        String root = recipes.url().replace("https:", "swebhdfs:").replace("http:", "webhdfs:") + "/spark";
        Path flags = Installation.root().resolve("integration-tests/peers/conf/spark.flags");
        Path spark = CLIENTS.resolve("spark");

        recipes.bash(Recipes.under("Spark and Hadoop") + """
                SPARK_LOCAL_IP=127.0.0.1 java '@%s' -Xms256m -Xmx1g -cp '%s/lib/*' org.apache.spark.deploy.SparkSubmit \
                  --properties-file quern.conf -c spark.log.level=WARN --class quern.peers.spark.OverWebHdfs '%s/jobs.jar' '%s'
                """.formatted(flags, spark, spark, root));

        assertThat(cluster.ok("cat", "/spark/totals").lines()).containsExactly("Oslo,700000", "São Paulo+,500000");
        assertThat(cluster.ok("cat", "/spark/shell/moved").out()).isEqualTo("one two");
        cluster.ok("stat", "/spark/totals/_SUCCESS");
        cluster.ok("restore", "/spark/shell/removed");
    }

    private String python(String program) throws IOException {
        Files.writeString(directory.resolve("program.py"), program);
        return new Recipes(cluster, directory)
                .bash("'" + CLIENTS + "/python/bin/python' program.py")
                .out();
    }
}
