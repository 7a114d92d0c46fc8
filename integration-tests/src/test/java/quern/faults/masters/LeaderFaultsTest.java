package quern.faults.masters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static quern.harness.Waiting.patiently;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import quern.common.cluster.ClusterStatus;
import quern.harness.Host;
import quern.harness.Hosts;
import quern.harness.Result;

/**
 * Leaders are killed, frozen and cut off while two users' {@link Recorder}s and a job work.
 *
 * <p>In a build, a freeze, a split and a kill strike once each. With {@code -Dquern.soak.minutes=N} every fault strikes
 * again and again, and at the end the majority is lost and a master replaced. The seed ({@code -Dquern.seed}) fixes the
 * faults and the clients' choices, though not how they interleave.
 */
class LeaderFaultsTest {
    private static final Duration SOAK = Duration.ofMinutes(Long.getLong("quern.soak.minutes", 0));
    private static final long SEED = Long.getLong("quern.seed", SOAK.isZero() ? 1 : System.nanoTime());

    /** More than a user's threads can have had in flight, so that some began after the fault. */
    private static final int CHANGES_AS_PROOF = 10;

    private enum Fault {
        FREEZE,
        /** The leader and one user are parted from the other masters. The nodes and the other user reach all. */
        SPLIT,
        /** The leader is parted from everybody. */
        CUT,
        KILL_AND_LOSE_DISK,
        KILL
    }

    private final SplittableRandom random = new SplittableRandom(SEED);

    @TempDir
    Path root;

    private Group group;
    private RemoteUser user;
    private RemoteUser stranded;

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS) // A soak is as long as it is asked to be, and every wait has a bound.
    void noMasterIsNeeded() throws IOException {
        assumeTrue(Hosts.areAvailable(), "Network namespaces need root.");
        System.out.println("Seed " + SEED);
        try (Group started = new Group(root)) {
            group = started;
            user = group.addUser("user", random.nextLong());
            stranded = group.addUser("stranded", random.nextLong());
            awaitHealth();
            HeldJob.storeInput(user, root);
            Files.write(root.resolve("authority"), user.ok("certificate").bytes());
            Files.writeString(
                    root.resolve("header"),
                    "Authorization: Bearer " + user.ok("token").out());

            strikeUntilTimeIsUp();
            List<Operation> history = new ArrayList<>(user.stopRecording());
            history.addAll(stranded.stopRecording());
            Map<Boolean, List<Operation>> byLedger = history.stream()
                    .collect(Collectors.partitioningBy(each -> each.directory().equals(Recorder.LEDGER_DIRECTORY)));
            assertThat(Linearizability.findViolation(byLedger.get(false))).isEmpty();
            assertEachOnce(byLedger.get(true));
            System.out.println("Operations checked: " + history.size());

            if (!SOAK.isZero()) {
                loseTheMajorityAndThenTheFirstMasterForGood();
                assertEachOnce(byLedger.get(true));
            }
            user.ok("fsck");
        }
    }

    private void strikeUntilTimeIsUp() throws IOException {
        Map<Fault, Integer> struck = new EnumMap<>(Fault.class);
        Fault[] faults = SOAK.isZero() ? new Fault[] {Fault.FREEZE, Fault.SPLIT, Fault.KILL} : Fault.values();
        long deadline = System.nanoTime() + SOAK.toNanos();
        for (int round = 0; round < faults.length || System.nanoTime() - deadline < 0; round++) {
            Fault fault = faults[round < faults.length ? round : random.nextInt(faults.length)];
            HeldJob job = new HeldJob(user, root, round % 2 == 1);
            Host leader = leader();
            System.out.println("Round " + round + ": " + fault + " " + leader);
            inflict(fault, leader);
            // In a soak, half of the jobs go on during the election.
            if (round >= faults.length && random.nextBoolean()) {
                job.release();
            }
            awaitChanges(user);
            assertThat(leader()).isNotEqualTo(leader);
            job.finish();
            useAFollowersHttp("/by-http/" + round, leader);
            cure(fault, leader);
            awaitHealth();
            struck.merge(fault, 1, Integer::sum);
        }
        System.out.println("Faults injected: " + struck);
    }

    private void inflict(Fault fault, Host leader) {
        switch (fault) {
            case KILL, KILL_AND_LOSE_DISK -> leader.killAll();
            case FREEZE -> leader.signalAll("STOP");
            case CUT -> group.hosts.cut(leader);
            case SPLIT -> {
                group.mastersBut(leader).forEach(other -> group.hosts.cut(stranded.host, other));
                group.mastersBut(leader).forEach(other -> group.hosts.cut(leader, other));
            }
        }
    }

    private void cure(Fault fault, Host leader) throws IOException {
        switch (fault) {
            case KILL -> group.startMaster(leader);
            case KILL_AND_LOSE_DISK -> {
                group.wipe(leader);
                group.startMaster(leader);
            }
            case FREEZE -> leader.signalAll("CONT");
            case CUT -> group.hosts.heal(leader);
            case SPLIT -> {
                for (Host other : group.mastersBut(leader)) {
                    group.hosts.heal(leader, other);
                    group.hosts.heal(stranded.host, other);
                }
            }
        }
    }

    private void useAFollowersHttp(String path, Host struck) throws IOException {
        Host leader = leader();
        Host follower = group.mastersBut(struck).stream()
                .filter(master -> !master.equals(leader))
                .findFirst()
                .orElseThrow();
        String site = "https://" + follower.address() + ":7480";
        Path content = Files.writeString(root.resolve("upload"), "sent to " + path);

        curl(site + "/webhdfs/v1" + path + "?op=CREATE", "--upload-file", content);

        assertThat(user.ok("cat", path).out()).isEqualTo("sent to " + path);
        assertThat(curl(site + "/webhdfs/v1" + path + "?op=OPEN").out()).isEqualTo("sent to " + path);
        assertThat(curl(site + "/api/files/list?path=/by-http").json().findValuesAsString("path"))
                .contains(path);
    }

    private Result curl(Object... words) {
        Stream<Object> command =
                Stream.of("curl", "-fsSL", "--cacert", root.resolve("authority"), "-H", "@" + root.resolve("header"));
        return user.host.run(Stream.concat(command, Stream.of(words)).toArray()).ok();
    }

    private void loseTheMajorityAndThenTheFirstMasterForGood() {
        Host first = group.masters.getFirst();
        Host second = group.masters.get(1);
        Host survivor = group.masters.getLast();
        Stream.of(first, second, group.nodes.getFirst()).forEach(Host::killAll);
        patiently().until(() -> user.call("ls", "/").status() != 0);

        assertThat(user.call("mkdir", "/refused").exited(1).err())
                .contains("No majority of the 3 masters", first.address(), second.address())
                .doesNotContain("may still take effect");

        // The node is told of the first master alone, and must remember the others.
        group.startNode(group.nodes.getFirst());
        group.startMaster(second);
        patiently().until(() -> user.call("ls", "/").status() == 0);
        assertThat(user.ok("ls", "/").out()).doesNotContain("refused");

        group.replace(first);
        awaitAllMasters();
        survivor.killAll();
        user.ok("put", root.resolve("words"), "/after-the-replacement");
        assertThat(user.ok("stat", "/after-the-replacement", "--json").json().at("/chunks/0/nodes"))
                .hasSize(Group.NODES);
    }

    private void assertEachOnce(List<Operation> appends) {
        assertThat(user.ok("cat", Recorder.LEDGER_DIRECTORY + "/" + Recorder.LEDGER).lines().stream()
                        .sorted())
                .isNotEmpty()
                .isEqualTo(appends.stream()
                        .map(append -> append.argument().strip())
                        .sorted()
                        .toList());
    }

    private Host leader() {
        return group.masterAt(user.status().masters().stream()
                .filter(ClusterStatus.Master::leader)
                .findFirst()
                .orElseThrow()
                .address());
    }

    /** The leader gives no process id for a master that is down or has not caught up. */
    private void awaitAllMasters() {
        patiently()
                .untilAsserted(() -> assertThat(user.status().masters())
                        .allMatch(master -> master.pid() != 0)
                        .extracting(ClusterStatus.Master::address)
                        .containsExactlyInAnyOrderElementsOf(
                                group.masters.stream().map(Group::address).toList()));
    }

    private void awaitHealth() {
        awaitAllMasters();
        awaitChanges(user);
        awaitChanges(stranded);
    }

    private static void awaitChanges(RemoteUser by) {
        long before = by.changes();
        patiently().until(() -> by.changes() >= before + CHANGES_AS_PROOF);
    }
}
