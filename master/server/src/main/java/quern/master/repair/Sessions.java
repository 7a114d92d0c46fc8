package quern.master.repair;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.store.NodeProtocol.Session;
import quern.master.membership.Member;

/** The latest session of each node. */
final class Sessions {
    private final Map<String, NodeSession> byNode = new HashMap<>();

    void open(NodeSession session) {
        byNode.put(session.member().id(), session);
    }

    void close(Member member) {
        byNode.remove(member.id());
    }

    NodeSession named(Session name) {
        NodeSession session = byNode.get(name.node());
        if (session == null || session.id != name.id()) {
            throw new QuernException(ErrorCode.STALE, "Node " + name.node() + " must join the master again.");
        }
        return session;
    }

    /** Every member that is present has one. */
    NodeSession of(Member present) {
        return requireNonNull(byNode.get(present.id()));
    }
}
