package quern.master;

import static org.assertj.core.api.Assertions.assertThat;
import static quern.master.TestGroup.eventually;
import static quern.master.sim.Refusals.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import quern.common.cluster.Backups;
import quern.common.cluster.ClusterStatus.GetStatus;
import quern.common.cluster.MasterClient;
import quern.common.cluster.OperatorProtocol.TakeBackup;
import quern.common.error.ErrorCode;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.common.store.FileProtocol.MeasureUsage;
import quern.common.store.FileProtocol.Stat;
import quern.master.TestGroup.Seat;

/** Masters that come, lose their disks and are replaced. */
@Execution(ExecutionMode.CONCURRENT) // They mostly wait for timeouts.
class GroupMembershipTest {
    private static final Settings SETTINGS = Settings.DEFAULTS.with(StoreSettings.SNAPSHOT_ENTRIES, "20");

    @TempDir
    Path temporary;

    private TestGroup group;

    @BeforeEach
    void seat() {
        group = new TestGroup(temporary, 4, SETTINGS);
    }

    @AfterEach
    void close() {
        group.close();
    }

    @Test
    void oneMasterGrowsToThreeAndIsThenReplaced() throws IOException {
        Seat original = group.seat(1);
        original.start(List.of());
        original.call(new MakeDirectory("/alone"));
        original.stop();
        group.form(group.firstThree());
        group.call(new MakeDirectory("/together"));

        List<Seat> renewed = List.of(group.seat(0), group.seat(2), group.seat(3));
        group.seat(3).start(renewed);
        group.seat(3).awaitRefusal("leaves out " + original.address() + ", which is running");
        original.stop();
        Seat leader = group.form(renewed);
        assertThat(group.paths()).containsExactly("/alone", "/together");
        assertThat(leader.describe().members())
                .containsExactlyInAnyOrderElementsOf(
                        renewed.stream().map(Seat::address).toList());

        assertRefused(ErrorCode.INVALID, () -> original.start(List.of())).hasMessageContaining("--masters");
        group.letAnyAskForVotes();
        original.start(group.firstThree());
        eventually().until(original.failure()::isDone);
        assertThat(original.failure().join()).hasMessageContaining("replaced");
    }

    @Test
    void mastersThatAreEmptyOrFarBehindCatchUpFromASnapshot() throws IOException {
        Seat leader = group.form(group.firstThree());
        Seat behind = group.others(leader).getFirst();
        Seat emptied = group.others(leader).getLast();
        behind.stop();
        MasterClient client = group.client();
        String deep = ("/" + "x".repeat(250)).repeat(15);
        for (int round = 0; round < 80; round++) {
            IntStream.range(round * 40, round * 40 + 40)
                    .mapToObj(i -> client.send(new MakeDirectory("/" + i + deep)))
                    .toList()
                    .forEach(Futures::await);
        }
        // Over 12 MB went through the log. A snapshot that was put off is taken with a later entry.
        eventually().ignoreExceptions().until(() -> {
            client.call(new Stat("/"));
            return logFiles(leader).size() <= 2;
        });
        assertThat(logFiles(leader))
                .noneMatch(file -> file.getFileName().toString().matches("log_(inprogress_)?2(-.*)?"));

        group.form(group.firstThree());
        emptied.loseDisk();
        group.form(group.firstThree());
        client.call(new MakeDirectory("/last"));
        leader.loseDisk();
        assertThat(group.call(new MeasureUsage("/")).directories()).isEqualTo(3200 * 16 + 2);

        // Each of the two has it all.
        for (Seat seat : List.of(behind, emptied)) {
            seat.stop();
            Master.recover(seat.dir);
            seat.start(List.of());
            assertThat(seat.call(new MeasureUsage("/")).directories()).isGreaterThanOrEqualTo(3200 * 16 + 1);
        }
    }

    @Test
    void aMasterJoinsThoughSnapshotsFallDueFasterThanOneTravels() throws IOException {
        Seat emptied = group.others(group.form(group.firstThree())).getFirst();
        emptied.loseDisk();
        emptied.receiveSnapshotsSlowly();
        emptied.start(group.firstThree());

        eventually().until(() -> {
            group.call(new Stat("/"));
            return emptied.describe().voting();
        });
    }

    @Test
    void anEmptiedMasterCannotHelpOneThatLacksAChangeToWin() throws IOException {
        Seat leader = group.form(group.firstThree());
        Seat behind = group.others(leader).getFirst();
        Seat witness = group.others(leader).getLast();
        group.call(new MakeDirectory("/early"));
        behind.stop();
        group.call(new MakeDirectory("/late"));
        leader.stop();
        witness.loseDisk();

        behind.start(group.firstThree());
        witness.start(group.firstThree());
        witness.awaitRefusal("only a majority");
        eventually().during(Duration.ofSeconds(2)).until(() -> behind.describe().leader() == null);

        group.form(group.firstThree());
        assertThat(group.paths()).containsExactly("/early", "/late");
    }

    @Test
    void twoEmptyMastersWaitUntilTheSurvivorIsRecovered() throws IOException {
        Seat survivor = group.form(group.firstThree());
        group.call(new MakeDirectory("/kept"));
        for (Seat seat : group.others(survivor)) {
            seat.loseDisk();
        }
        for (Seat seat : group.others(survivor)) {
            seat.start(group.firstThree());
        }
        for (Seat seat : group.others(survivor)) {
            seat.awaitRefusal("--recover");
        }
        survivor.awaitRefusal("A majority of the masters");
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> Master.recover(survivor.dir));
        survivor.stop();
        group.others(survivor).getFirst().awaitRefusal("waits for " + survivor.address());

        Master.recover(survivor.dir);
        group.form(group.firstThree());
        assertThat(group.paths()).containsExactly("/kept");
        assertThat(group.call(new GetStatus()).warnings()).anyMatch(warning -> warning.contains("No chunk is deleted"));
    }

    @Test
    void aBackupOfThreeMastersRestoresThree() throws IOException {
        group.form(group.firstThree());
        MasterClient client = group.client();
        client.call(new MakeDirectory("/kept"));
        Path backup = temporary.resolve("backup");
        Backups.download(client, client.call(new TakeBackup()), backup);
        client.call(new MakeDirectory("/newer"));

        Seat restored = group.seat(2);
        restored.stop();
        assertRefused(ErrorCode.ALREADY_EXISTS, () -> Master.restore(backup, restored.dir));
        restored.loseDisk();
        Master.restore(backup, restored.dir);
        restored.start(group.firstThree());
        restored.awaitRefusal("has metadata of its own");

        for (Seat seat : group.others(restored)) {
            seat.loseDisk();
        }
        group.form(group.firstThree());
        assertThat(group.paths()).containsExactly("/kept");
        assertThat(group.call(new GetStatus()).warnings()).anyMatch(warning -> warning.contains("from a backup"));
    }

    @Test
    void aMasterThatLostPartOfItsStateDoesNotStart() throws IOException {
        Seat leader = group.form(group.firstThree());
        group.call(new MakeDirectory("/kept"));
        // What a killed master leaves: no snapshot is taken at the last moment.
        Seat copy = group.seat(3);
        try (Stream<Path> tree = Files.walk(leader.dir.resolve("group"))) {
            Files.createDirectories(copy.dir);
            for (Path path : tree.toList()) {
                Files.copy(path, copy.dir.resolve(leader.dir.relativize(path)));
            }
        }
        assertRefused(ErrorCode.INVALID, () -> copy.start(List.of(copy, group.seat(0), group.seat(1))))
                .hasMessageContaining("know " + copy.dir + " as " + leader.address());

        leader.loseDisk();
        Files.move(copy.dir, leader.dir);
        for (String name : List.of("QUERN", "member.json")) {
            Path file = leader.dir.resolve("group").resolve(name);
            byte[] whole = Files.readAllBytes(file);
            Files.write(file, Arrays.copyOf(whole, whole.length - 1));
            assertRefused(ErrorCode.CORRUPT, () -> leader.start(group.firstThree()))
                    .hasMessageContaining("the other masters will fill it");
            Files.write(file, whole);
        }
        Path log = logFiles(leader).getFirst();
        byte[] sound = Files.readAllBytes(log);
        byte[] flipped = sound.clone();
        flipped[40] ^= 1;
        Files.write(log, flipped);
        assertRefused(ErrorCode.CORRUPT, () -> leader.start(group.firstThree()));
        Files.delete(log);
        assertRefused(ErrorCode.CORRUPT, () -> leader.start(group.firstThree()))
                .hasMessageContaining("gone from its log");

        // The change is in the log alone, and recovery finds it there.
        Files.write(log, sound);
        Master.recover(leader.dir);
        leader.start(List.of());
        assertThat(leader.paths()).containsExactly("/kept");
    }

    @Test
    void aListThatCannotWorkIsRefused() {
        Address a = Address.loopback(1);
        Address b = Address.loopback(2);
        Address c = Address.loopback(3);
        for (List<Address> list : List.of(List.of(a, b), List.of(a, b, b), List.of(b, c, Address.loopback(4)))) {
            assertRefused(ErrorCode.USAGE, () -> new Master.Place(a, list, null));
        }
    }

    private static List<Path> logFiles(Seat seat) throws IOException {
        try (Stream<Path> tree = Files.walk(seat.dir.resolve("group"))) {
            return tree.filter(file -> file.getFileName().toString().startsWith("log_"))
                    .sorted()
                    .toList();
        }
    }
}
