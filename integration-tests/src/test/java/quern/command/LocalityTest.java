package quern.command;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.cluster.ClusterStatus;
import quern.harness.Cluster;
import tools.jackson.databind.JsonNode;

class LocalityTest {
    private static Cluster cluster;

    @BeforeAll
    static void start() {
        cluster = Cluster.start("--nodes", 6, "--racks", 2, "--slots", 1);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @Test
    void mapsRunWhereTheirInputLiesAndPartsLieWhereTheyWereReduced() {
        String input = Oracle.SORT.input(1, 100_000);
        cluster.put("/spread", input, "--chunk-size", "48KiB");
        Map<String, String> racks = racks();
        List<List<String>> holders = cluster.holders("/spread");
        assertThat(holders)
                .hasSizeGreaterThan(80)
                .allSatisfy(nodes ->
                        assertThat(nodes.stream().map(racks::get).distinct()).hasSize(2));

        JsonNode job = cluster.ok(
                        "run",
                        "wordcount",
                        "/spread",
                        "/counts",
                        "--split-size",
                        "48KiB",
                        "--reducers",
                        12,
                        "--replicas",
                        1,
                        "--json")
                .json();

        Oracle.WORDCOUNT.check(input, cluster.ok("cat", "/counts").out());
        List<JsonNode> maps = succeeded(job, "map");
        assertThat(maps).hasSameSizeAs(holders);
        assertThat(maps.stream()
                        .filter(map -> map.path("locality").asString().equals("node"))
                        .count())
                .isGreaterThanOrEqualTo(Math.ceilDiv(95 * maps.size(), 100));
        assertThat(succeeded(job, "reduce"))
                .hasSize(12)
                .allSatisfy(reduce -> assertThat(cluster.holders("/counts/part-%05d"
                                .formatted(reduce.path("task").asInt())))
                        .isNotEmpty()
                        .containsOnly(List.of(reduce.path("node").asString())));
    }

    @Test
    void whatAMapReportsAsItsLocalityIsTrue() {
        cluster.put("/ordered", Oracle.GREP.input(2, 20_000), "--chunk-size", "32KiB");
        List<List<String>> holders = cluster.holders("/ordered");

        JsonNode job = cluster.ok(Oracle.GREP.command("/ordered", "/matches", "--split-size", "32KiB", "--json"))
                .json();

        assertThat(succeeded(job, "map"))
                .hasSameSizeAs(holders)
                .allSatisfy(map -> assertThat(map.path("locality").asString())
                        .isEqualTo(
                                holders.get(map.path("task").asInt())
                                                .contains(map.path("node").asString())
                                        ? "node"
                                        : "rack"));
    }

    @Test
    void aMapWhoseHolderIsBusyRunsInTheSameRack(@TempDir Path local) throws IOException {
        cluster.put("/lonely", "one word\n", "--replicas", 1);
        String holder = cluster.holders("/lonely").getFirst().getFirst();
        Path jar = UserJobs.build(local);
        String hog = cluster.ok("run", "--jar", jar, "Hang", "/lonely", "/never", "--detach", "--no-backups")
                .out()
                .strip();
        eventually()
                .until(() -> cluster.ok("job", hog, "--json")
                        .json()
                        .path("attempts")
                        .findValuesAsString("node")
                        .contains(holder));

        JsonNode job =
                cluster.ok("run", "wordcount", "/lonely", "/nearby", "--json").json();
        cluster.ok("kill", hog);

        JsonNode map = succeeded(job, "map").getFirst();
        assertThat(map.path("locality").asString()).isEqualTo("rack");
        assertThat(map.path("node").asString()).isNotEqualTo(holder);
        assertThat(racks().get(map.path("node").asString())).isEqualTo(racks().get(holder));
    }

    private static Map<String, String> racks() {
        return cluster.status().nodes().stream()
                .collect(Collectors.toMap(ClusterStatus.Node::id, ClusterStatus.Node::rack));
    }

    private static List<JsonNode> succeeded(JsonNode job, String kind) {
        return job.path("attempts")
                .valueStream()
                .filter(attempt -> attempt.path("kind").asString().equals(kind)
                        && attempt.path("state").asString().equals("succeeded"))
                .toList();
    }
}
