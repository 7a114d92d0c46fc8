package quern.master.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import quern.common.cluster.ClusterStatus;
import quern.common.cluster.NodeRef;
import quern.common.cluster.OperatorProtocol.Undrain;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.Chunk;
import quern.common.store.FileProtocol.EmptyTrash;
import quern.common.store.FileProtocol.OpenTree;
import quern.master.journal.MemoryJournal;

/**
 * Users change files while faults strike; then the faults end and everything must converge. {@code -Dquern.seeds=N}
 * runs more seeds, and {@code -Dquern.seed=N} runs one again.
 */
class StoreSimulationTest {
    private static final Settings SETTINGS = Settings.DEFAULTS
            .with(StoreSettings.NODE_TIMEOUT, "4s")
            .with(StoreSettings.REPAIR_DELAY, "12s")
            .with(StoreSettings.WRITE_LEASE, "20s")
            .with(StoreSettings.REPAIR_BATCH, "8000");
    private static final long STORM_MILLIS = 90_000;
    private static final long SETTLE_MILLIS = 120_000;
    private static final long LONGEST_OUTAGE_MILLIS = 31_000;

    static LongStream seeds() {
        Long only = Long.getLong("quern.seed");
        return only != null ? LongStream.of(only) : LongStream.range(0, Long.getLong("quern.seeds", 300));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void nothingAcknowledgedIsLostAndEverythingConverges(long seed) {
        try {
            new Run(seed).play();
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Run it again with -Dquern.seed=" + seed + ". " + e.getMessage(), e);
        }
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        assertThat(new Run(7).play()).isEqualTo(new Run(7).play()).isNotEqualTo(new Run(8).play());
    }

    private static final class Run {
        final SimCluster cluster;
        final Timeline timeline;
        final Custody custody;
        final List<SimUser> users;
        final int racks;

        Run(long seed) {
            cluster = new SimCluster(seed, SETTINGS);
            timeline = cluster.timeline();
            racks = 1 + timeline.random().nextInt(3);
            cluster.withNodes(3 + timeline.random().nextInt(4), racks);
            custody = new Custody(cluster);
            List<Integer> replicas = timeline.pick(List.of(List.of(3), List.of(2, 3), List.of(1, 2, 3)));
            users = Stream.of("/u1", "/u2", "/u3")
                    .map(home -> new SimUser(cluster, custody, home, replicas))
                    .toList();
        }

        /** Returns where the chunks ended up. */
        List<Set<Long>> play() {
            StoreFaults faults = new StoreFaults(cluster, custody);
            runUntil(() -> false, STORM_MILLIS / 2);
            MemoryJournal older = cluster.master().journal().copy();
            runUntil(() -> false, STORM_MILLIS / 2);
            faults.end();
            assertThat(runUntil(() -> users.stream().filter(SimUser::stop).count() == users.size(), SETTLE_MILLIS))
                    .as("every operation ends")
                    .isTrue();
            runUntil(() -> false, LONGEST_OUTAGE_MILLIS);
            converge(checkNamespace());
            cluster.beforeDeletion = (node, _) -> {
                throw new AssertionError(
                        "A master with the wrong metadata made " + node.ref().id() + " delete a chunk");
            };
            cluster.master().restartWith(timeline.chance(0.8) ? older : new MemoryJournal());
            timeline.runFor(LONGEST_OUTAGE_MILLIS);
            assertThat(cluster.status().warnings()).isNotEmpty();
            return cluster.nodes().stream().map(SimChunkServer::chunks).toList();
        }

        boolean runUntil(BooleanSupplier condition, long millis) {
            return timeline.runUntil(
                    () -> {
                        custody.checkStep();
                        return condition.getAsBoolean();
                    },
                    millis);
        }

        /** Returns how many replicas each chunk should have. */
        Map<Long, Integer> checkNamespace() {
            Map<String, ModelFile> expected = new TreeMap<>();
            users.forEach(user -> expected.putAll(user.files()));
            Map<String, ModelFile> actual = new TreeMap<>();
            cluster.call(new OpenTree("/", "")).files().forEach(file -> actual.put(file.path(), ModelFile.of(file)));
            Map<Long, Integer> wanted = new HashMap<>();
            actual.values()
                    .forEach(file ->
                            file.chunks().forEach(chunk -> wanted.merge(chunk.id(), file.replicas(), Math::max)));

            ModelFile log = actual.remove(SimUser.SHARED_LOG);
            List<Chunk> logged = log == null ? List.of() : log.chunks();
            assertThat(actual).isEqualTo(expected);
            assertThat(logged)
                    .hasSize(users.stream()
                            .mapToInt(user -> user.appendedToLog().size())
                            .sum());
            for (SimUser user : users) {
                assertThat(logged.stream()
                                .filter(user.appendedToLog()::contains)
                                .toList())
                        .isEqualTo(user.appendedToLog());
            }
            return wanted;
        }

        void converge(Map<Long, Integer> wanted) {
            users.forEach(SimUser::releaseTrash);
            cluster.call(new EmptyTrash());
            cluster.status().nodes().forEach(node -> cluster.call(new Undrain(node.id())));
            cluster.nodes().forEach(SimChunkServer::scrub);
            long deadline = timeline.nowMillis() + SETTLE_MILLIS;
            do {
                runUntil(() -> false, 5000);
            } while (!flaws(wanted).isEmpty() && timeline.nowMillis() < deadline);
            assertThat(flaws(wanted)).isEmpty();
            runUntil(() -> false, 5000);
            assertThat(flaws(wanted)).isEmpty();
            assertThat(cluster.status().chunks()).isEqualTo(new ClusterStatus.Chunks(wanted.size(), 0, 0));
            assertThat(cluster.status().warnings()).isEmpty();
        }

        List<String> flaws(Map<Long, Integer> wanted) {
            List<String> flaws = new ArrayList<>();
            wanted.forEach((chunk, copies) -> {
                List<NodeRef> holders =
                        cluster.holders(chunk).stream().map(SimChunkServer::ref).toList();
                long spread = holders.stream().map(NodeRef::rack).distinct().count();
                if (holders.size() != copies || spread < Math.min(2, Math.min(racks, copies))) {
                    flaws.add(Chunk.name(chunk) + " wants " + copies + " copies and is on " + holders);
                }
            });
            for (SimChunkServer node : cluster.nodes()) {
                node.chunks().stream()
                        .filter(chunk -> !wanted.containsKey(chunk) || !node.holdsIntact(chunk))
                        .forEach(chunk -> flaws.add(Chunk.name(chunk) + " is garbage or corrupt on "
                                + node.ref().id()));
            }
            return flaws;
        }
    }
}
