package quern.master.consensus;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quern.common.rpc.Address;
import quern.common.rpc.Done;
import quern.common.rpc.Request;

/** What masters say to each other. */
final class GroupProtocol {
    private GroupProtocol() {}

    /** The payloads of request and reply are Ratis's own messages. */
    record RaftMessage(Kind kind, String recipient) implements Request<Done> {}

    enum Kind {
        REQUEST_VOTE,
        APPEND_ENTRIES,
        INSTALL_SNAPSHOT,
        START_ELECTION
    }

    record GetStanding() implements Request<Standing> {}

    /**
     * What a master has in its directory, the list that it was started with, and the leader that it knows.
     *
     * @param founding whether it is the only member so far, and so about to elect itself
     */
    record Standing(
            Holding holding,
            boolean founding,
            List<Address> listed,
            @Nullable Address leader) {}

    enum Holding {
        NOTHING,
        /** The journal of a lone master, or one restored from a backup. */
        OWN_JOURNAL,
        GROUP_STATE
    }

    /** From a master that does not vote yet to the leader, which answers once it does. */
    record JoinGroup(String id, Address address, List<Address> listed) implements Request<Done> {}
}
