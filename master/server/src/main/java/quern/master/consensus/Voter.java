package quern.master.consensus;

import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.server.raftlog.RaftLog;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;
import quern.common.error.ErrorCode;
import quern.common.error.QuernException;
import quern.common.rpc.Address;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Network;
import quern.common.settings.Settings;
import quern.common.settings.StoreSettings;
import quern.master.consensus.GroupProtocol.Kind;
import quern.master.consensus.GroupProtocol.RaftMessage;
import quern.master.journal.Records;

/** This master's Ratis server. */
final class Voter implements AutoCloseable {
    /** How many snapshots' worth of log a leader keeps at most for a follower that is catching up. */
    private static final int MAX_DEFERRED_SNAPSHOTS = 50;

    private final long snapshotEntries;
    private final RaftTransport transport;
    private final ReplicatedTables tables;
    private final RaftServer server;
    private final RaftServer.Division division;
    private final ClientId client = ClientId.randomId();
    private final AtomicLong calls = new AtomicLong();

    /** Starts it. Unless it founded the group, it knows no other master until the log or a leader names them. */
    Voter(
            Network network,
            GroupDirectory directory,
            Address self,
            Settings settings,
            CompletableFuture<QuernException> failure)
            throws IOException {
        GroupDirectory.Identity identity = directory.identify(self);
        transport = new RaftTransport(network, self, directory.current());
        snapshotEntries = settings.get(StoreSettings.SNAPSHOT_ENTRIES);
        tables = new ReplicatedTables(directory, failure, this::defersSnapshot);
        boolean alone = identity.founder() && tables.getLastAppliedTermIndex().equals(Snapshots.FIRST);
        server = RaftServer.newBuilder()
                .setServerId(RaftPeerId.valueOf(identity.id()))
                .setGroup(RaftGroup.valueOf(
                        GroupDirectory.GROUP_ID, alone ? List.of(peer(identity.id(), self)) : List.of()))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setProperties(RaftOptions.of(directory.root(), settings))
                .setParameters(transport.asParameters())
                .setStateMachine(tables)
                .build();
        division = server.getDivision(GroupDirectory.GROUP_ID);
        try {
            server.start();
        } catch (IOException | RuntimeException e) {
            close();
            throw directory.damaged(String.valueOf(rootCause(e).getMessage()));
        }
        if (hasLostEntries()) {
            close();
            throw directory.damaged("entries that were synced are gone from its log");
        }
    }

    /** It would vote as if it had never acknowledged the last ones, or could never get from its snapshot to the first. */
    private boolean hasLostEntries() {
        RaftLog log = division.getRaftLog();
        long snapshot = tables.getLastAppliedTermIndex().getIndex();
        return tables.appliedBefore() > Math.max(Math.max(log.getNextIndex() - 1, snapshot), 0)
                || log.getStartIndex() > snapshot + 1;
    }

    private static Throwable rootCause(Throwable failure) {
        return failure.getCause() == null ? failure : rootCause(failure.getCause());
    }

    static RaftPeer peer(String id, Address address) {
        return RaftPeer.newBuilder().setId(id).setAddress(address.toString()).build();
    }

    static Address addressOf(RaftPeer peer) {
        return Address.parse(peer.getAddress());
    }

    String id() {
        return server.getId().toString();
    }

    Records tables() {
        return tables;
    }

    boolean holdsState() {
        return tables.getLatestSnapshot() != null;
    }

    long term() {
        return division.getInfo().getCurrentTerm();
    }

    boolean isAlive() {
        return division.getInfo().isAlive();
    }

    boolean leadsIn(long term) {
        return isAlive() && division.getInfo().isLeaderReady() && term() == term;
    }

    List<RaftPeer> members() {
        return List.copyOf(division.getRaftConf().getCurrentPeers());
    }

    /** A newcomer is none while the change that takes it in is half made, since a new leader may lack that half. */
    boolean isMember() {
        RaftConfiguration members = division.getRaftConf();
        return isAmong(members.getPreviousPeers().isEmpty() ? members.getCurrentPeers() : members.getPreviousPeers());
    }

    private boolean isAmong(Collection<RaftPeer> peers) {
        return peers.stream().anyMatch(peer -> peer.getId().equals(server.getId()));
    }

    @Nullable
    Address leader() {
        RaftPeer leader = division.getRaftConf().getPeer(division.getInfo().getLeaderId());
        return leader == null ? null : addressOf(leader);
    }

    /** Whether the master at this address has answered this leader lately. */
    boolean hasHeardFrom(Address address) {
        return followersHeardFrom()
                .anyMatch(follower -> addressOf(follower.getPeer()).equals(address));
    }

    private Stream<FollowerInfo> followersHeardFrom() {
        return transport.appenders().stream()
                .map(LogAppender::getFollower)
                .filter(follower -> follower.getLastRpcResponseTime().elapsedTimeMs()
                        < division.properties().maxRpcTimeoutMs());
    }

    /** Each snapshot deletes what a follower that is catching up needs next, so under load it might never get there. */
    private boolean defersSnapshot(long latestIndex, long dueIndex) {
        long firstKept = dueIndex - RaftOptions.entriesKept(snapshotEntries);
        return dueIndex - latestIndex < MAX_DEFERRED_SNAPSHOTS * snapshotEntries
                && (transport.isSendingSnapshot()
                        || followersHeardFrom().anyMatch(follower -> follower.getNextIndex() < firstKept));
    }

    /** Has the most advanced of these followers elected, and says whether that took less than an election timeout. */
    boolean handOverTo(Set<Address> followers) throws IOException {
        Optional<RaftPeerId> successor = followersHeardFrom()
                .filter(follower -> followers.contains(addressOf(follower.getPeer())))
                .max(Comparator.comparingLong(FollowerInfo::getMatchIndex))
                .map(FollowerInfo::getId);
        return successor.isPresent()
                && server.transferLeadership(new TransferLeadershipRequest(
                                client,
                                server.getId(),
                                GroupDirectory.GROUP_ID,
                                calls.incrementAndGet(),
                                successor.get(),
                                division.properties().minRpcTimeoutMs()))
                        .isSuccess();
    }

    void receive(RaftMessage message, Call<Done> call) throws IOException {
        if (!message.recipient().equals(id())) {
            throw new QuernException(ErrorCode.REFUSED, "The master that this was sent to has lost its directory.");
        }
        if (message.kind() == Kind.REQUEST_VOTE
                && division.getInfo().getLifeCycleState() == LifeCycle.State.STARTING
                && isAmong(members())) {
            wake(RequestVoteRequestProto.parseFrom(call.payload().nioBuffer()).getServerRequest());
        }
        transport.receive(server, message, call);
    }

    /**
     * Ratis lets a newcomer that restarted in mid-admission vote only once it has heard from a leader, though there may
     * be none without its vote. This stands in for that heartbeat, and changes neither term, vote nor log.
     */
    private void wake(RaftRpcRequestProto ballot) throws IOException {
        RaftPeerId leader = division.getInfo().getLeaderId();
        server.appendEntries(AppendEntriesRequestProto.newBuilder()
                .setServerRequest(ballot.toBuilder()
                        .setRequestorId(leader == null ? ballot.getRequestorId() : leader.toByteString()))
                .setLeaderTerm(term())
                .build());
    }

    /** Done once a majority has synced the entry and this master has applied it. */
    CompletableFuture<RaftClientReply> append(ByteString entry) throws IOException {
        return server.submitClientRequestAsync(RaftClientRequest.newBuilder()
                .setClientId(client)
                .setServerId(server.getId())
                .setGroupId(GroupDirectory.GROUP_ID)
                .setCallId(calls.incrementAndGet())
                .setType(RaftClientRequest.writeRequestType())
                .setMessage(Message.valueOf(entry))
                .build());
    }

    /** Ratis's senders can miss a signal that comes as they fall asleep, and would then wait for the next heartbeat. */
    void wakeSenders() {
        transport.appenders().forEach(LogAppender::notifyLogAppender);
    }

    /** Returns once the newcomers have caught up and the change is committed. */
    void changeMembers(List<RaftPeer> from, List<RaftPeer> to) throws IOException {
        RaftClientReply reply = server.setConfiguration(new SetConfigurationRequest(
                client,
                server.getId(),
                GroupDirectory.GROUP_ID,
                calls.incrementAndGet(),
                SetConfigurationRequest.Arguments.newBuilder()
                        .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                        .setServersInCurrentConf(from)
                        .setServersInNewConf(to)
                        .build()));
        if (!reply.isSuccess()) {
            throw reply.getException();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
        tables.close();
    }
}
