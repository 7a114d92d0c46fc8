package quern.master.consensus;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import quern.common.rpc.Address;
import quern.master.consensus.GroupProtocol.Holding;
import quern.master.consensus.GroupProtocol.Standing;

/** Decides, from what the listed masters hold, whether this one starts a group. In doubt none does. */
final class Founding {
    private Founding() {}

    /** Why this master must not, or nothing if it should. The standings are of those that answered, itself included. */
    static Optional<String> obstacle(Address self, List<Address> listed, Map<Address, Standing> standings) {
        List<Address> grouped = holders(listed, standings, Holding.GROUP_STATE);
        List<Address> seeds = holders(listed, standings, Holding.OWN_JOURNAL);
        if (!grouped.isEmpty() && seeds.contains(self)) {
            return Optional.of("it has metadata of its own, and so has the group of " + Address.join(grouped)
                    + ". Empty the directories whose metadata you do not want.");
        }
        if (!grouped.isEmpty()) {
            return Optional.of(
                    grouped.stream()
                            .filter(master ->
                                    requireNonNull(standings.get(master)).founding())
                            .findFirst()
                            .map(Founding::waitingFor)
                            .orElse(
                                    "it waits for the group of " + Address.join(grouped)
                                            + " to elect a leader, which only a majority can do. Start its other masters."
                                            + " If they are lost for good, and only then, run 'quern master --recover' on a survivor."));
        }
        List<Address> silent =
                listed.stream().filter(other -> !standings.containsKey(other)).toList();
        if (!silent.isEmpty()) {
            return Optional.of(
                    "it waits for " + Address.join(silent) + ". A new group needs every master, with one secret.");
        }
        for (Address other : listed) {
            List<Address> theirs = requireNonNull(standings.get(other)).listed();
            if (!theirs.equals(listed)) {
                return Optional.of(other + " was started with other --masters: " + Address.join(theirs) + ".");
            }
        }
        if (seeds.size() > 1) {
            return Optional.of(
                    Address.join(seeds) + " each have metadata of their own. Empty all directories but one.");
        }
        Address founder = seeds.isEmpty() ? listed.getFirst() : seeds.getFirst();
        return founder.equals(self) ? Optional.empty() : Optional.of(waitingFor(founder));
    }

    private static String waitingFor(Address founder) {
        return "it waits for " + founder + " to start the group.";
    }

    private static List<Address> holders(List<Address> listed, Map<Address, Standing> standings, Holding holding) {
        return listed.stream()
                .filter(master ->
                        standings.containsKey(master) && standings.get(master).holding() == holding)
                .toList();
    }
}
