package quern.master.repair;

import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import quern.common.cluster.Reachability.ReportReach;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Done;
import quern.common.rpc.Routes;
import quern.common.store.Chunk;
import quern.common.store.LocatedChunk;
import quern.common.store.NodeProtocol.Heartbeat;
import quern.common.store.NodeProtocol.Join;
import quern.common.store.NodeProtocol.Joined;
import quern.common.store.NodeProtocol.Orders;
import quern.common.store.NodeProtocol.ReportBadReplica;
import quern.common.store.NodeProtocol.ReportReplicas;
import quern.common.store.NodeProtocol.Session;
import quern.master.history.History;
import quern.master.membership.Member;
import quern.master.membership.Members;
import quern.master.replica.ChunkMap;
import quern.master.replica.Replica;
import quern.master.replica.Replica.State;
import quern.master.replica.StoredChunk;

/** Takes in what nodes and readers say about replicas, and answers each heartbeat with the node's orders. */
final class NodeReports {
    private static final Logger LOG = LoggerFactory.getLogger(NodeReports.class);

    private final RandomGenerator random;
    private final History history;
    private final Members members;
    private final ChunkMap chunks;
    private final Sessions sessions;
    private final Cloning cloning;
    private final Trimming trimming;

    NodeReports(
            RandomGenerator random,
            History history,
            Members members,
            ChunkMap chunks,
            Sessions sessions,
            Cloning cloning,
            Trimming trimming) {
        this.random = random;
        this.history = history;
        this.members = members;
        this.chunks = chunks;
        this.sessions = sessions;
        this.cloning = cloning;
        this.trimming = trimming;
    }

    void route(Routes routes) {
        routes.on(Join.class, (join, call) -> call.reply(join(join, call.connection())))
                .on(ReportReplicas.class, (page, call) -> call.reply(report(page, call.connection())))
                .on(Heartbeat.class, (heartbeat, call) -> call.reply(heartbeat(heartbeat, call.connection())))
                .answer(ReportReach.class, members::noteReach)
                .answer(ReportBadReplica.class, this::badReplica)
                .onDisconnect(members::disconnected);
    }

    private Joined join(Join join, long connection) {
        if (join.seen() != null) {
            history.compare(join.node(), join.seen());
        }
        Member member = members.join(join, connection);
        NodeSession session = new NodeSession(random.nextLong(), chunks.startInventory(member), join.seen());
        sessions.open(session);
        return new Joined(new Session(member.id(), session.id), history.mark());
    }

    private Done report(ReportReplicas page, long connection) {
        NodeSession session = sessions.named(page.session());
        if (session.hasReported) {
            return Done.DONE;
        }
        members.heard(session.member(), connection);
        for (Chunk replica : page.replicas()) {
            if (!chunks.reported(session.inventory, replica)) {
                vetUnknown(session, replica);
            }
        }
        if (page.last()) {
            session.hasReported = true;
            session.inventory.complete();
            members.reported(session.member());
        }
        return Done.DONE;
    }

    /** A chunk that this master does not know is garbage only if this master's history made it. */
    private void vetUnknown(NodeSession session, Chunk replica) {
        String node = session.member().id();
        if (session.seen == null) {
            history.holdDeletions("Node " + node
                    + " holds chunks that this master does not know, and cannot say which cluster they are from.");
        } else if (history.isFromEarlierRun(session.seen)) {
            history.compareChunk(node, replica.id());
        }
    }

    private Orders heartbeat(Heartbeat heartbeat, long connection) {
        NodeSession session = sessions.named(heartbeat.session());
        if (heartbeat.sequence() <= session.lastSequence || !session.hasReported) {
            throw new QuernException(ErrorCode.STALE, "This heartbeat is out of order.");
        }
        session.lastSequence = heartbeat.sequence();
        Member member = session.member();
        members.heard(member, connection);
        members.updateDisks(member, heartbeat.dirs());
        heartbeat.removed().forEach(id -> removed(session, id));
        heartbeat.corrupt().forEach(id -> corrupt(session, id));
        heartbeat.added().forEach(replica -> chunks.reported(session.inventory, replica));
        session.inventory.unconfirmedAfterHeartbeat().forEach(chunk -> chunks.remove(chunk, member));
        List<LocatedChunk> clones = cloning.orders(session, Set.copyOf(heartbeat.cloning()), random);
        return new Orders(history.mark(), trimming.orders(session), clones);
    }

    private void removed(NodeSession session, long id) {
        session.deleting.remove(id);
        StoredChunk chunk = chunks.find(id);
        if (chunk != null) {
            chunks.remove(chunk, session.member());
        }
    }

    private void corrupt(NodeSession session, long id) {
        StoredChunk chunk = chunks.find(id);
        if (chunk == null) {
            session.inventory.garbage().add(id);
        } else {
            condemn(chunk, session.member());
        }
    }

    private Done badReplica(ReportBadReplica report) {
        StoredChunk chunk = chunks.find(report.chunk());
        Member member = members.find(report.node());
        if (chunk != null && member != null && chunk.holders(Replica::isSound).contains(member)) {
            condemn(chunk, member);
        }
        return Done.DONE;
    }

    private void condemn(StoredChunk chunk, Member member) {
        LOG.warn("The replica of chunk {} on node {} is bad", Chunk.name(chunk.id()), member.id());
        chunks.put(chunk, chunks.inventory(member).replica(State.CORRUPT));
    }
}
