package quern.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.harness.Waiting.patiently;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import quern.common.rpc.Futures;
import quern.harness.Cluster;
import quern.harness.Daemon;
import quern.harness.Result;

/**
 * Real processes are killed, frozen, damaged and filled up while {@link ModelClient}s work.
 *
 * <p>Each fault strikes once, or again and again for {@code -Dquern.soak.minutes=N}. The seed ({@code -Dquern.seed})
 * fixes the faults and the clients' choices, though not how they interleave.
 */
class StoreUnderFaultsTest {
    private static final int CLIENTS = 3;
    private static final Duration SOAK = Duration.ofMinutes(Long.getLong("quern.soak.minutes", 0));
    private static final long SEED = Long.getLong("quern.seed", SOAK.isZero() ? 1 : System.nanoTime());

    private enum Fault {
        KILL_NODE,
        KILL_MASTER,
        KILL_ALL,
        FREEZE_NODE,
        FREEZE_MASTER,
        FLIP_BYTES,
        FILL_DISKS
    }

    private final SplittableRandom random = new SplittableRandom(SEED);
    private final List<ModelClient> clients = new ArrayList<>();
    private final List<Future<?>> work = new ArrayList<>();
    private volatile boolean stopping;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS) // A soak is as long as it is asked to be, and every wait has a bound.
    void nothingAcknowledgedIsLostAndNoWrongByteIsReturned() {
        try (Cluster cluster = Cluster.start(
                        "--nodes",
                        4,
                        "--racks",
                        2,
                        "--set",
                        "chunk-size=2MiB",
                        "--set",
                        "dir-capacity=96MiB",
                        "--set",
                        "trash-time=1s",
                        "--set",
                        "heartbeat=200ms",
                        "--set",
                        "node-timeout=3s",
                        "--set",
                        "repair-delay=4s",
                        "--set",
                        "write-lease=15s");
                ExecutorService threads = Executors.newFixedThreadPool(CLIENTS)) {
            cluster.put(ModelClient.SHARED_LOG, "");
            IntStream.range(0, CLIENTS).forEach(i -> clients.add(new ModelClient(cluster, "/c" + i, random.split())));
            clients.forEach(client -> work.add(threads.submit(() -> {
                while (!stopping) {
                    client.step();
                }
            })));
            try {
                strikeUntilTimeIsUp(cluster);
            } finally {
                stopping = true;
                threads.shutdown();
            }
            work.forEach(Futures::await);
            clients.forEach(ModelClient::checkEverything);
            awaitHealed(cluster);
            everythingRemovedGivesItsSpaceBack(cluster);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("Failed with -Dquern.seed=" + SEED, e);
        }
    }

    private void strikeUntilTimeIsUp(Cluster cluster) {
        long endNanos = System.nanoTime() + SOAK.toNanos();
        int struck = 0;
        awaitProgress(ModelClient::acknowledgedChanges);
        do {
            List<Fault> faults = Arrays.asList(Fault.values());
            Collections.shuffle(faults, random);
            for (Fault fault : faults) {
                Daemon node = cluster.nodes().get(random.nextInt(cluster.nodes().size()));
                System.out.println(Instant.now() + " " + fault + ", with " + node + " picked");
                strike(cluster, fault, node);
                struck++;
                awaitProgress(ModelClient::acknowledgedChanges);
            }
        } while (System.nanoTime() - endNanos < 0);
        System.out.println("Seed " + SEED);
        System.out.println("Faults injected: " + struck);
        System.out.println("Changes checked: "
                + clients.stream().mapToLong(ModelClient::acknowledgedChanges).sum());
    }

    private void strike(Cluster cluster, Fault fault, Daemon node) {
        switch (fault) {
            case KILL_NODE -> {
                node.kill();
                awaitProgress(ModelClient::acknowledgedChanges);
                cluster.startMissing();
            }
            case KILL_MASTER -> {
                cluster.master().kill();
                cluster.startMissing();
            }
            case KILL_ALL -> {
                cluster.killAll();
                cluster.startMissing();
            }
            case FREEZE_NODE -> whileFrozen(node, () -> awaitProgress(ModelClient::acknowledgedChanges));
            case FREEZE_MASTER ->
                whileFrozen(
                        cluster.master(),
                        () -> Futures.backOff(Duration.ofMillis(random.nextInt(500, SOAK.isZero() ? 1000 : 8000))));
            case FLIP_BYTES -> {
                replicaFiles(node).forEach(StoreUnderFaultsTest::flipAByte);
                awaitProgress(ModelClient::commands);
                awaitHealed(cluster);
            }
            case FILL_DISKS -> fillDisks(cluster);
        }
    }

    private static void whileFrozen(Daemon daemon, Runnable meanwhile) {
        daemon.freeze();
        try {
            meanwhile.run();
        } finally {
            daemon.thaw();
        }
    }

    private void fillDisks(Cluster cluster) {
        byte[] ballast = new byte[8 << 20];
        AtomicInteger count = new AtomicInteger();
        Result refusal = patiently()
                .until(
                        () -> cluster.callWithInput(
                                ballast, "put", "-", "/ballast/" + count.incrementAndGet(), "--replicas", 4),
                        put -> put.status() != 0);
        assertThat(refusal.err()).contains("is full");
        awaitProgress(ModelClient::commands);
        cluster.ok("rm", "-r", "--purge", "/ballast");
    }

    private void everythingRemovedGivesItsSpaceBack(Cluster cluster) {
        cluster.ok("rm", "-r", "--purge", "/*");
        patiently()
                .ignoreException(UncheckedIOException.class)
                .untilAsserted(() -> assertThat(cluster.nodes())
                        .flatMap(StoreUnderFaultsTest::replicaFiles)
                        .isEmpty());
    }

    private static List<Path> replicaFiles(Daemon node) {
        List<Path> files = new ArrayList<>();
        for (String kind : List.of("chunks", "packs")) {
            try (Stream<Path> listed =
                    Files.list(node.directory().resolve("disk1").resolve(kind))) {
                listed.forEach(files::add);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return files;
    }

    private static void flipAByte(Path file) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer one = ByteBuffer.allocate(1);
            long position = (long) (ThreadLocalRandom.current().nextDouble() * channel.size());
            channel.read(one, position);
            channel.write(one.put(0, (byte) ~one.get(0)).flip(), position);
        } catch (NoSuchFileException deletedMeanwhile) {
            System.out.println(file + " went before it could be damaged.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void awaitHealed(Cluster cluster) {
        patiently().untilAsserted(() -> {
            cluster.ok("fsck");
            assertThat(cluster.status().chunks().underReplicated()).isZero();
        });
    }

    /** Waits until every client has got a few steps further, and fails as soon as one of them does. */
    private void awaitProgress(ToIntFunction<ModelClient> steps) {
        int[] before = clients.stream().mapToInt(steps).toArray();
        patiently().until(() -> {
            work.stream().filter(Future::isDone).forEach(Futures::await);
            return IntStream.range(0, CLIENTS).allMatch(i -> steps.applyAsInt(clients.get(i)) >= before[i] + 5);
        });
    }
}
