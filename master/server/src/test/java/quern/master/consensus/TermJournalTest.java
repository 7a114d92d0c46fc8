package quern.master.consensus;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;
import static quern.master.sim.Refusals.assertRefused;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quern.common.error.ErrorCode;
import quern.common.rpc.Address;
import quern.common.rpc.Network;
import quern.common.rpc.Secret;
import quern.common.settings.Settings;
import quern.master.journal.Change;
import quern.master.journal.MasterDirectory;
import quern.master.journal.Table;

class TermJournalTest {
    private static final Table<String> TABLE = new Table<>('x', String.class);
    private static final Address SELF = Address.loopback(1);

    /** Any other failure of a load halts the master. */
    @Test
    void aLoadThatOutlastsItsTermIsNotTakenForABug(@TempDir Path path) throws IOException {
        GroupDirectory directory = new GroupDirectory(new MasterDirectory(path));
        directory.found(SELF);
        try (Network network = new Network(Secret.generate());
                Voter voter = new Voter(network, directory, SELF, Settings.DEFAULTS, new CompletableFuture<>())) {
            await().atMost(Duration.ofMinutes(1)).until(() -> voter.leadsIn(voter.term()));
            TermJournal present = new TermJournal(voter, voter.term());
            TermJournal past = new TermJournal(voter, voter.term() - 1);
            present.commit(List.of(new Change(TABLE, "key", "value")));

            assertThatIllegalStateException().isThrownBy(() -> present.scan(TABLE, TermJournalTest::stumble));
            assertRefused(ErrorCode.NOT_LEADER, () -> past.scan(TABLE, TermJournalTest::stumble));
            assertRefused(ErrorCode.NOT_LEADER, () -> past.scan(TABLE, (_, _) -> {}));
        }
    }

    private static void stumble(String key, String value) {
        throw new IllegalStateException(key + " fits nothing that was loaded before.");
    }
}
