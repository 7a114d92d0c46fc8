package quern.master.consensus;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.protocol.RaftPeer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Futures;
import quern.master.consensus.GroupProtocol.JoinGroup;

/** The leader's side of taking a master in. */
final class Admission {
    private static final Logger LOG = LoggerFactory.getLogger(Admission.class);

    private Admission() {}

    /** Adds the newcomer, in place of the member that had its address or else of a dead one that its list leaves out. */
    static void admit(Voter leader, Peers peers, JoinGroup newcomer) {
        List<RaftPeer> members = leader.members();
        if (members.stream().anyMatch(member -> member.getId().toString().equals(newcomer.id()))) {
            return;
        }
        List<Address> addresses = members.stream().map(Voter::addressOf).toList();
        List<Address> unlisted = addresses.stream()
                .filter(address -> !newcomer.listed().contains(address))
                .toList();
        Address replaced = newcomer.address();
        if (!addresses.contains(replaced) && !unlisted.isEmpty()) {
            List<Address> running = List.copyOf(peers.standings(unlisted).keySet());
            if (!running.isEmpty()) {
                throw new QuernException(
                        ErrorCode.REFUSED,
                        "Its --masters leaves out " + Address.join(running)
                                + ", which is running. Correct the list, or stop the master that is to be replaced.");
            }
            replaced = unlisted.getFirst();
        }
        List<RaftPeer> wanted = new ArrayList<>(members);
        int place = addresses.indexOf(replaced);
        if (place >= 0) {
            wanted.remove(place);
        }
        wanted.add(Voter.peer(newcomer.id(), newcomer.address()));
        try {
            // Without a majority the newcomer would get a copy of the metadata, and then stand in the way of recovery.
            if (!Futures.await(leader.append(Entries.BLANK).handle((reply, _) -> reply != null && reply.isSuccess()))) {
                throw new QuernException(ErrorCode.NOT_LEADER, "That master does not lead now.");
            }
            leader.changeMembers(members, wanted);
        } catch (IOException e) {
            throw new QuernException(ErrorCode.UNAVAILABLE, "The leader has not taken it in yet.", e);
        }
        LOG.info("The master at {} has joined{}.", newcomer.address(), place < 0 ? "" : ", replacing " + replaced);
    }
}
