package quern.faults.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.common.job.AttemptInfo.Kind.MAP;
import static quern.common.job.AttemptInfo.Kind.REDUCE;
import static quern.common.job.RunState.KILLED;
import static quern.common.job.RunState.RUNNING;
import static quern.common.job.RunState.SUCCEEDED;
import static quern.faults.jobs.Fixtures.words;
import static quern.faults.jobs.GatedJob.holding;
import static quern.harness.Waiting.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quern.common.job.JobStatus;
import quern.harness.Cluster;
import quern.harness.Daemon;

/** Real processes are killed, frozen and cut off under a job, whose output must be that of a healthy run. */
class LostMachineTest {
    private static final List<String> LINES = Fixtures.lines(65_536);
    private static final int MAPS = 16;
    private static final int REDUCES = 12;
    private static final int SLOTS = 6;
    private static final Object[] SETTINGS = {
        "--set",
        "slots=2",
        "--set",
        "heartbeat=200ms",
        "--set",
        "worker-timeout=4s",
        "--set",
        "node-timeout=4s",
        "--set",
        "write-lease=4s",
        "--set",
        "runner-memory=400MiB"
    };

    private static Cluster cluster;
    private static Path jar;
    private static String healthyOutput;
    private static long chunks;

    @BeforeAll
    static void runHealthy(@TempDir Path directory) throws IOException {
        cluster = Cluster.start(words("--nodes", 3, SETTINGS));
        jar = Fixtures.jar(directory);
        cluster.put("/in", Fixtures.text(LINES), "--chunk-size", "128KiB");
        chunks = cluster.status().chunks().total();
        try (GatedJob job = submit()) {
            healthyOutput = job.finishWith(LINES);
            assertThat(job.arrivals(MAP)).isEqualTo(MAPS);
            assertThat(job.arrivals(REDUCE)).isEqualTo(REDUCES);
        }
    }

    @AfterEach
    void healAndLookForLeftovers() {
        cluster.startMissing();
        Fixtures.assertNothingLeft(cluster, chunks);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    private static GatedJob submit(Object... options) throws IOException {
        return new GatedJob(
                cluster, jar, "/in", "/out", words("--split-size", "128KiB", "--reducers", REDUCES, options));
    }

    private static void assertHealthyResult(GatedJob job) throws IOException {
        assertThat(job.finishWith(LINES)).isEqualTo(healthyOutput);
    }

    /** A job with every slot held by a map, after some have finished. */
    private static GatedJob heldInMaps() throws IOException {
        GatedJob job = submit(holding(MAP, 6));
        job.awaitArrivals(MAP, 6 + SLOTS);
        return job;
    }

    /** A job with three reduces committed, every slot held by a reduce, and three yet to fetch. */
    private static GatedJob heldInReduces(Object... options) throws IOException {
        GatedJob job = submit(words(holding(REDUCE, 3), options));
        job.awaitArrivals(REDUCE, 3 + SLOTS);
        return job;
    }

    @Test
    void aNodeKilledAmongMapsTakesItsRunnerAlongAndItsMapsRunAgain() throws IOException {
        try (GatedJob job = heldInMaps()) {
            String victim = job.awaitBusyHolder(MAP);
            int finished = Collections.frequency(job.nodes(MAP, SUCCEEDED), victim);
            Daemon node = cluster.node(victim);
            List<ProcessHandle> runners = Fixtures.runners(node);
            node.kill();

            assertThat(runners).hasSize(1);
            eventually().until(() -> Fixtures.hasEnded(runners.getFirst().pid()));
            assertHealthyResult(job);
            assertThat(job.arrivals(MAP)).isEqualTo(MAPS + finished + 2);
        }
    }

    @Test
    void aNodeKilledInTheShuffle() throws IOException {
        try (GatedJob job = submit(holding(MAP, MAPS - 1))) {
            job.awaitArrivals(MAP, MAPS);
            cluster.node(job.awaitBusyHolder(REDUCE)).kill();
            assertHealthyResult(job);
            assertThat(job.arrivals(MAP)).isGreaterThan(MAPS);
        }
    }

    @Test
    void aNodeKilledAmongReducesKeepsThoseThatItFinished() throws IOException {
        try (GatedJob job = heldInReduces()) {
            cluster.node(job.nodes(REDUCE, SUCCEEDED).getFirst()).kill();
            assertHealthyResult(job);
            assertThat(job.nodes(REDUCE, SUCCEEDED)).hasSize(REDUCES);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNodeKilledAsItCommits(boolean masterHears) throws IOException {
        try (GatedJob job = heldInReduces()) {
            String victim;
            try (LinkedNode node = new LinkedNode(cluster, SETTINGS)) {
                victim = node.id();
                job.awaitArrivals(REDUCE, 3 + SLOTS + 2);
                Link.Direction cut = masterHears ? node.master.toClient : node.master.toServer;
                node.master.toServer.onText("\"written\"", cut);
                job.open();
                eventually().until(cut::isStalled);
                eventually().until(() -> job.nodes(REDUCE, SUCCEEDED).contains(victim) == masterHears);
            }
            assertHealthyResult(job);
            assertThat(job.nodes(REDUCE, SUCCEEDED)).hasSize(REDUCES);
            assertThat(job.nodes(REDUCE, SUCCEEDED).contains(victim)).isEqualTo(masterHears);
        }
    }

    @Test
    void aFrozenNodeThatWakesCannotCommit() throws IOException {
        try (GatedJob job = heldInReduces()) {
            String victim = job.awaitBusyHolder(REDUCE);
            Daemon node = cluster.node(victim);
            node.freeze();
            try {
                eventually().until(() -> !job.nodes(REDUCE, RUNNING).contains(victim));
                job.open();
            } finally {
                node.thaw();
            }
            assertHealthyResult(job);
            assertThat(job.nodes(REDUCE, SUCCEEDED)).hasSize(REDUCES);
            assertThat(job.nodes(REDUCE, KILLED)).contains(victim);
        }
    }

    @Test
    void aNodeThatStaysFrozenIsFetchedAround() throws IOException {
        try (GatedJob job = heldInMaps()) {
            Daemon node = cluster.node(job.awaitBusyHolder(MAP));
            node.freeze();
            try {
                assertHealthyResult(job);
            } finally {
                node.thaw();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNodeThatJoinsMidJobAndIsCutOffOneWay(boolean deaf) throws IOException {
        try (GatedJob job = heldInMaps();
                LinkedNode node = new LinkedNode(cluster, SETTINGS)) {
            job.awaitArrivals(MAP, 6 + SLOTS + 2);
            assertThat(job.nodes(MAP, RUNNING)).contains(node.id());
            (deaf ? node.master.toClient : node.master.toServer).stall();
            job.open();
            assertHealthyResult(job);
        }
    }

    @Test
    void aNodeThatOnlyTheMasterCanHear() throws IOException {
        try (GatedJob job = heldInMaps();
                LinkedNode node = new LinkedNode(cluster, SETTINGS)) {
            job.awaitArrivals(MAP, 6 + SLOTS + 2);
            node.peers.refuse();
            assertHealthyResult(job);
            assertThat(job.arrivals(MAP)).isGreaterThan(MAPS);
        }
    }

    @Test
    void mapOutputThatIsDamagedOrDeletedIsMadeAgain() throws IOException {
        try (GatedJob job = heldInReduces()) {
            List<Path> outputs = cluster.nodes().stream()
                    .flatMap(node -> Fixtures.workFiles(node, "outputs").stream())
                    .toList();
            Files.delete(outputs.getFirst());
            byte[] bytes = Files.readAllBytes(outputs.getLast());
            for (int i = 1000; i < bytes.length - 1000; i += 1000) {
                bytes[i] ^= 1;
            }
            Files.write(outputs.getLast(), bytes, StandardOpenOption.WRITE);
            assertHealthyResult(job);
            assertThat(job.arrivals(MAP)).isEqualTo(MAPS + 2);
        }
    }

    @Test
    void theMasterIsKilledInEachPhaseAndNothingRunsTwice() throws IOException {
        try (GatedJob job = heldInMaps()) {
            CompletableFuture<JobStatus> waitingClient = job.follow();
            cluster.master().kill();
            // These maps end while there is nobody to report to.
            job.open();
            cluster.startMissing();
            assertThat(waitingClient.join().state()).isEqualTo(SUCCEEDED);
            assertHealthyResult(job);
            assertThat(job.arrivals(MAP)).isEqualTo(MAPS);
        }
        try (GatedJob job = heldInReduces()) {
            cluster.master().kill();
            job.open();
            cluster.startMissing();
            assertHealthyResult(job);
            assertThat(job.arrivals(MAP)).isEqualTo(MAPS);
            assertThat(job.arrivals(REDUCE)).isEqualTo(REDUCES);
        }
    }

    @Test
    void aMapperThatIsNotDeterministicLosesAndDoublesNothing() throws IOException {
        try (GatedJob job = heldInReduces("--param", "random=yes")) {
            cluster.node(job.awaitBusyHolder(REDUCE)).kill();
            job.finishWith(LINES);
            assertThat(job.nodes(REDUCE, SUCCEEDED))
                    .as("committed reduces ran again")
                    .hasSizeGreaterThan(REDUCES);
        }
    }

    @Test
    void inputsMayBeAppendedToMovedAndPurgedMidJob() throws IOException {
        cluster.put("/doomed", Fixtures.text(LINES), "--chunk-size", "128KiB");
        Object[] options = words("--split-size", "128KiB", "--reducers", REDUCES, holding(MAP, 0));
        try (GatedJob job = new GatedJob(cluster, jar, "/doomed", "/out", options)) {
            cluster.put("/doomed", "one more\n", "--append");
            cluster.ok("mv", "/doomed", "/moved");
            cluster.ok("rm", "--purge", "/moved");
            job.awaitArrivals(MAP, SLOTS);
            assertHealthyResult(job);
        }
    }
}
