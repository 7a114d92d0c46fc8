package quern.master.membership;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.NodeProtocol.Join;

/** A node that finds only empty directories takes itself for a new one. This notices when they were a member's. */
final class EmptiedDirectories {
    private EmptiedDirectories() {}

    /** Refuses a newcomer whose directory is empty only because a member's disk is not mounted. */
    static void checkMounted(Join newcomer, Member known) {
        if (!known.ref.address().host().equals(newcomer.node().address().host())) {
            return;
        }
        newcomer.mounts().forEach((directory, mount) -> {
            String before = known.mounts.getOrDefault(directory, mount);
            if (before.length() > mount.length()) {
                throw new QuernException(
                        ErrorCode.REFUSED,
                        directory + " held the chunks of node " + known.id() + " on a disk that was mounted at "
                                + before + ", and is not now. Mount it, or if it is gone for good, run 'quern forget "
                                + known.id() + "'.");
            }
        });
    }

    static List<String> warnings(Collection<Member> members) {
        Map<String, Member> absentByPlace = new HashMap<>();
        members.stream()
                .filter(member -> !member.isPresent())
                .forEach(absent -> absent.places().forEach(place -> absentByPlace.put(place, absent)));
        List<String> warnings = new ArrayList<>();
        for (Member member : members) {
            for (String place : member.places()) {
                Member absent = absentByPlace.get(place);
                if (absent != null && member.isPresent()) {
                    warnings.add("Node " + member.id() + " runs in " + place + ", where node " + absent.id()
                            + " had its data. If that is gone for good, run 'quern forget " + absent.id() + "'.");
                }
            }
        }
        return warnings;
    }
}
