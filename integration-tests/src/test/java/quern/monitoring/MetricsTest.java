package quern.monitoring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.harness.Cluster;
import quern.harness.Daemon;
import quern.harness.Installation;
import quern.harness.Running;

class MetricsTest {
    private static final Path EXAMPLES = Installation.root().resolve("examples/prometheus");
    private static final String TEXT = "some words here\n".repeat(10_000);
    private static final Pattern METRIC = Pattern.compile("\\b(quern|jvm|process)_[a-z_]*[a-z]\\b");

    /** A scrape's text. */
    private record Page(String text) {
        /** The sum of the metric's samples that have all these labels, of which there must be one. */
        double sum(String metric, String... labels) {
            List<String> samples = text.lines()
                    .filter(line -> line.startsWith(metric + " ") || line.startsWith(metric + "{"))
                    .filter(line -> Stream.of(labels).allMatch(label -> line.contains(label.replace("=", "=\"") + '"')))
                    .toList();
            assertThat(samples).as("%s%s", metric, List.of(labels)).isNotEmpty();
            return samples.stream()
                    .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                    .sum();
        }
    }

    @BeforeAll
    static void needsPromtool() {
        assumeTrue(
                System.getenv("CI") != null
                        || Running.start(List.of("bash", "-c", "type promtool"))
                                        .finish()
                                        .status()
                                == 0,
                "promtool is not installed");
    }

    @Test
    void theExamplesAreValidAndEachAlertFiresOnlyOnItsTrouble(@TempDir Path directory) throws IOException {
        Path cases = Installation.root().resolve("integration-tests/src/test/resources/prometheus/alerts-test.yml");
        for (Path file : List.of(EXAMPLES.resolve("prometheus.yml"), EXAMPLES.resolve("alerts.yml"), cases)) {
            Files.copy(file, directory.resolve(file.getFileName()));
        }
        Files.writeString(directory.resolve("quern.token"), "a token");

        promtool("", "check", "config", directory.resolve("prometheus.yml"));
        promtool("", "check", "rules", directory.resolve("alerts.yml"));
        promtool("", "test", "rules", directory.resolve("alerts-test.yml"));
    }

    @Test
    void oneScrapeTellsWhatTheWholeClusterDid() throws Exception {
        try (Cluster cluster = Cluster.start("--nodes", 2, "--set", "node-timeout=5m", "--set", "task-memory=64KiB")) {
            String token = cluster.ok("token", "--metrics").out().strip();
            assertThat(get(cluster, "not a token").statusCode()).isEqualTo(401);
            cluster.put("/in", TEXT, "--replicas", 2);
            long outputBytes = cluster.ok("run", "wordcount", "/in", "/out", "--replicas", 2, "--json")
                    .json()
                    .at("/counters/output.bytes")
                    .asLong();

            Page first = scrape(cluster, token);
            assertThat(first.sum("quern_leader")).isOne();
            assertThat(first.sum("quern_nodes", "state=live")).isEqualTo(2);
            assertThat(first.sum("quern_jobs_total", "state=succeeded")).isOne();
            assertThat(first.sum("quern_jobs_total", "state=failed")).isZero();
            assertThat(first.sum("quern_maps_total", "locality=node")).isOne();
            assertThat(first.sum("quern_task_input_bytes_total")).isEqualTo(TEXT.length());
            assertThat(first.sum("quern_received_bytes_total")).isEqualTo(2.0 * (TEXT.length() + outputBytes));

            cluster.call("stream", "/in", "/failed", "--mapper", "exit 3").exited(1);
            cluster.call("ls", "/nothing").exited(1);
            damageAReplica(cluster);
            cluster.call("fsck", "/in").exited(1);
            eventually().until(() -> scrape(cluster, token).sum("quern_clones_total") == 1);

            Page later = scrape(cluster, token);
            assertThat(later.sum("quern_jobs_total", "state=failed")).isOne();
            assertThat(later.sum("quern_attempt_failures_total", "blame=code")).isEqualTo(4);
            assertThat(later.sum("quern_request_failures_total", "code=not_found"))
                    .isPositive();
            assertThat(later.sum("quern_request_duration_seconds_count", "request=SubmitJob"))
                    .isOne();
            assertThat(later.sum("quern_corrupt_replicas_total")).isOne();
            assertThat(later.sum("quern_cloned_bytes_total")).isEqualTo(TEXT.length());
            checkSpills(cluster, token);
            cluster.ok("cat", "/in");
            checkNames(scrape(cluster, token));
            checkAFrozenNodeCostsOnlyItsOwn(cluster, token);
        }
    }

    private static void checkSpills(Cluster cluster, String token) throws Exception {
        double before = scrape(cluster, token).sum("quern_task_spills_total");
        int spills = cluster.ok("stream", "/in", "/sorted", "--mapper", "cat", "--reducer", "cat", "--json")
                .json()
                .at("/counters/spills")
                .asInt();

        assertThat(scrape(cluster, token).sum("quern_task_spills_total") - before)
                .isPositive()
                .isEqualTo(spills);
    }

    private static void checkNames(Page page) throws IOException {
        promtool(page.text(), "check", "metrics");
        List<String> served = page.text()
                .lines()
                .filter(line -> line.startsWith("# TYPE "))
                .map(line -> line.split(" ", -1)[2])
                .toList();
        assertThat(served).containsAll(metricsIn(EXAMPLES.resolve("alerts.yml")));
        assertThat(metricsIn(Installation.root().resolve("docs/monitoring.md")))
                .containsAll(served.stream()
                        .filter(name -> name.startsWith("quern_"))
                        .toList())
                .allMatch(page.text()::contains);
    }

    private static void checkAFrozenNodeCostsOnlyItsOwn(Cluster cluster, String token) throws Exception {
        Daemon frozen = cluster.nodes().getFirst();
        String other = "node=" + cluster.nodes().getLast().status().id();
        frozen.freeze();

        Page page = scrape(cluster, token);
        assertThat(page.sum("quern_node_up", "node=" + frozen.status().id())).isZero();
        assertThat(page.sum("quern_node_up", other)).isOne();
        assertThat(page.sum("jvm_memory_used_bytes", other, "area=heap")).isPositive();
    }

    private static List<String> metricsIn(Path file) throws IOException {
        return METRIC.matcher(Files.readString(file))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static void damageAReplica(Cluster cluster) throws IOException {
        try (Stream<Path> files = Files.walk(cluster.nodes().getFirst().directory())) {
            Path replica = files.filter(file -> file.toString().endsWith(".chunk"))
                    .findFirst()
                    .orElseThrow();
            byte[] bytes = Files.readAllBytes(replica);
            bytes[bytes.length / 2] ^= 1;
            Files.write(replica, bytes);
        }
    }

    private static Page scrape(Cluster cluster, String token) throws IOException, InterruptedException {
        HttpResponse<String> response = get(cluster, token);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new Page(response.body());
    }

    private static HttpResponse<String> get(Cluster cluster, String token) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(cluster.status().web() + "/metrics"))
                .header("Authorization", "Bearer " + token)
                .build();
        try (HttpClient client = HttpClient.newHttpClient()) {
            return client.send(request, HttpResponse.BodyHandlers.ofString());
        }
    }

    private static void promtool(String input, Object... args) throws IOException {
        try (Running tool = Running.start(
                Stream.concat(Stream.of("promtool"), Stream.of(args)).toList())) {
            tool.in().write(input.getBytes(UTF_8));
            tool.finish().ok();
        }
    }
}
