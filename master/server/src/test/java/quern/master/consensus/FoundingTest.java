package quern.master.consensus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import quern.common.rpc.Address;
import quern.master.consensus.GroupProtocol.Holding;
import quern.master.consensus.GroupProtocol.Standing;

class FoundingTest {
    private static final List<Address> LISTED = List.of(Address.loopback(1), Address.loopback(2), Address.loopback(3));

    /** Over every mix of silent, empty, lone and grouped masters. */
    @Test
    void atMostOneFoundsAndNeverOverAnothersMetadata() {
        List<Holding> states = Arrays.asList(null, Holding.NOTHING, Holding.OWN_JOURNAL, Holding.GROUP_STATE);
        Map<String, Address> founders = new HashMap<>();
        for (int mix = 0; mix < 64; mix++) {
            Map<Address, Standing> standings = new HashMap<>();
            StringBuilder name = new StringBuilder();
            for (int i = 0; i < 3; i++) {
                int state = (mix >> (2 * i)) & 3;
                name.append("?-JG".charAt(state));
                if (state > 0) {
                    standings.put(LISTED.get(i), new Standing(states.get(state), false, LISTED, null));
                }
            }
            for (Address self : standings.keySet()) {
                if (Founding.obstacle(self, LISTED, standings).isEmpty()) {
                    assertThat(founders.put(name.toString(), self)).isNull();
                }
            }
        }
        assertThat(founders)
                .isEqualTo(
                        Map.of("---", LISTED.get(0), "J--", LISTED.get(0), "-J-", LISTED.get(1), "--J", LISTED.get(2)));
    }

    @Test
    void aSlowFounderIsNoReasonToRecover() {
        Standing empty = new Standing(Holding.NOTHING, false, LISTED, null);
        Standing founder = new Standing(Holding.GROUP_STATE, true, LISTED, null);
        assertThat(Founding.obstacle(LISTED.get(0), LISTED, Map.of(LISTED.get(0), empty, LISTED.get(1), founder)))
                .hasValue("it waits for " + LISTED.get(1) + " to start the group.");
    }

    @Test
    void mastersWithDifferentListsFoundNothing() {
        Standing same = new Standing(Holding.NOTHING, false, LISTED, null);
        Standing other = new Standing(
                Holding.NOTHING, false, List.of(LISTED.get(2), Address.loopback(4), Address.loopback(5)), null);
        Map<Address, Standing> standings = Map.of(LISTED.get(0), same, LISTED.get(1), same, LISTED.get(2), other);
        assertThat(Founding.obstacle(LISTED.get(0), LISTED, standings))
                .hasValueSatisfying(reason -> assertThat(reason).contains(LISTED.get(2) + " was started with other"));
    }
}
