package quern.master;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quern.common.io.FileTrees;
import quern.common.settings.Settings;
import quern.common.store.FileProtocol.MakeDirectory;
import quern.master.TestGroup.Seat;

/**
 * Masters that stop in the middle of a change of members or of a snapshot's arrival. A change takes two entries: the
 * first names the old members and the new, the second only the new.
 */
@Execution(ExecutionMode.CONCURRENT) // They mostly wait for timeouts.
class InterruptedChangesTest {
    @TempDir
    Path temporary;

    private TestGroup group;

    @BeforeEach
    void seat() {
        group = new TestGroup(temporary, 3, Settings.DEFAULTS);
    }

    @AfterEach
    void close() {
        group.close();
    }

    @ParameterizedTest
    @CsvSource({"0, 2", "2, 3"})
    void growthGoesOnAfterAllHaveStopped(int oldMembers, int newMembers) throws IOException {
        Seat original = group.seat(1);
        original.start(List.of());
        original.call(new MakeDirectory("/alone"));
        original.stop();

        group.stopAllAt(naming(oldMembers, newMembers));

        group.form(group.firstThree());
        assertThat(group.paths()).containsExactly("/alone");
    }

    @Test
    void aNewcomerThatLosesItsDiskHalfWayIsReplacedInTurn() throws IOException {
        Seat leader = group.form(group.firstThree());
        group.call(new MakeDirectory("/kept"));
        Seat emptied = group.others(leader).getFirst();
        emptied.loseDisk();

        group.stopAllAt(naming(3, 3));
        emptied.loseDisk();

        group.form(group.firstThree()).stop();
        assertThat(group.paths()).containsExactly("/kept");
    }

    @Test
    void aMasterThatCrashedAsASnapshotArrivedCarriesOn() throws IOException {
        Seat leader = group.form(group.firstThree());
        Seat early = group.others(leader).getFirst();
        Seat late = group.others(leader).getLast();
        late.stop();
        group.call(new MakeDirectory("/missed"));
        early.stop();
        leader.stop();

        // One had moved its snapshots aside. The other had the leader's in their place, and still its old log.
        Files.move(snapshots(early), ratisRoot(early).resolve("sm.tmp20270101"));
        FileTrees.delete(snapshots(late));
        try (Stream<Path> tree = Files.walk(snapshots(leader))) {
            for (Path path : tree.toList()) {
                Files.copy(path, snapshots(late).resolve(snapshots(leader).relativize(path)));
            }
        }

        group.form(group.firstThree());
        for (Seat absent : List.of(early, late)) {
            absent.stop();
            group.call(new MakeDirectory("/without-" + (absent == early ? "early" : "late")));
            group.form(group.firstThree());
        }
        assertThat(group.paths()).containsExactly("/missed", "/without-early", "/without-late");
    }

    private static Predicate<LogEntryProto> naming(int oldMembers, int newMembers) {
        return entry -> entry.getConfigurationEntry().getOldPeersCount() == oldMembers
                && entry.getConfigurationEntry().getPeersCount() == newMembers;
    }

    private static Path ratisRoot(Seat seat) {
        return seat.dir.resolve("group/00000000-0000-0000-0000-000000000001");
    }

    private static Path snapshots(Seat seat) {
        return ratisRoot(seat).resolve("sm");
    }
}
