package quern.master.consensus;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import quern.common.error.QuernException;
import quern.common.io.DurableFiles;
import quern.common.rpc.Address;
import quern.common.rpc.Call;
import quern.common.rpc.Done;
import quern.common.rpc.Futures;
import quern.common.rpc.Network;
import quern.common.rpc.Reply;
import quern.master.consensus.GroupProtocol.Kind;
import quern.master.consensus.GroupProtocol.RaftMessage;

/** Sends Ratis's messages as Quern's own calls, so they are authenticated and encrypted like the rest. */
final class RaftTransport implements RaftServerRpc, ServerFactory {
    /** A connection of their own, since any call that times out takes its connection with it. */
    private static final int LANE = 1;

    private static final Duration TIMEOUT = Duration.ofSeconds(3);
    private static final Duration SNAPSHOT_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration SNAPSHOT_RETRY_PAUSE = Duration.ofMillis(500);

    /** Ratis makes this from its name, and hands it the transport among its parameters. */
    static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.getNonNull(name(), RaftTransport.class);
        }
    }

    private final Network network;
    private final Address self;
    private final Path storage;
    private final Map<RaftPeerId, Address> addresses = new ConcurrentHashMap<>();
    private final Map<RaftPeerId, LogAppender> appenders = new ConcurrentHashMap<>();
    private final AtomicInteger transfers = new AtomicInteger();

    RaftTransport(Network network, Address self, Path storage) {
        this.storage = storage;
        this.network = network;
        this.self = self;
    }

    Parameters asParameters() {
        Parameters parameters = new Parameters();
        parameters.put(getRpcType().name(), this, RaftTransport.class);
        return parameters;
    }

    /** The receiving end. It blocks until what the message brought is synced. */
    void receive(RaftServer server, RaftMessage message, Call<Done> call) throws IOException {
        byte[] request = ByteBufUtil.getBytes(call.payload());
        MessageLite reply = switch (message.kind()) {
            case REQUEST_VOTE -> server.requestVote(RequestVoteRequestProto.parseFrom(request));
            case APPEND_ENTRIES -> server.appendEntries(AppendEntriesRequestProto.parseFrom(request));
            case INSTALL_SNAPSHOT -> server.installSnapshot(InstallSnapshotRequestProto.parseFrom(request));
            case START_ELECTION -> server.startLeaderElection(StartLeaderElectionRequestProto.parseFrom(request));
        };
        if (message.kind() == Kind.REQUEST_VOTE) {
            syncVote();
        }
        call.reply(Done.DONE, Unpooled.wrappedBuffer(reply.toByteArray()));
    }

    /** Ratis records a vote by renaming a file, and leaves the directory unsynced. A power cut would allow a second vote. */
    private void syncVote() throws IOException {
        DurableFiles.sync(storage);
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        syncVote();
        return RequestVoteReplyProto.parseFrom(send(Kind.REQUEST_VOTE, request.getServerRequest(), request));
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        return AppendEntriesReplyProto.parseFrom(send(Kind.APPEND_ENTRIES, request.getServerRequest(), request));
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        // The first chunk is also sent, again and again, to a master that is down.
        int underWay = request.getSnapshotChunk().getRequestIndex() > 0 ? 1 : 0;
        transfers.addAndGet(underWay);
        try {
            return InstallSnapshotReplyProto.parseFrom(
                    send(Kind.INSTALL_SNAPSHOT, request.getServerRequest(), request));
        } catch (IOException e) {
            // Ratis would try again without a pause.
            Futures.backOff(SNAPSHOT_RETRY_PAUSE);
            throw e;
        } finally {
            transfers.addAndGet(-underWay);
        }
    }

    /** Whether a follower is busy with a snapshot's chunk. It may take long over the last, when it syncs them all. */
    boolean isSendingSnapshot() {
        return transfers.get() > 0;
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(send(Kind.START_ELECTION, request.getServerRequest(), request));
    }

    private byte[] send(Kind kind, RaftRpcRequestProto header, MessageLite request) throws IOException {
        RaftPeerId recipient = RaftPeerId.valueOf(header.getReplyId());
        Address address = addresses.get(recipient);
        if (address == null) {
            throw new IOException("No master has the id " + recipient);
        }
        CompletableFuture<Reply<Done>> call = network.connection(address, LANE)
                .exchange(
                        new RaftMessage(kind, recipient.toString()),
                        Unpooled.wrappedBuffer(request.toByteArray()),
                        kind == Kind.INSTALL_SNAPSHOT ? SNAPSHOT_TIMEOUT : TIMEOUT);
        try (Reply<Done> reply = Futures.await(call)) {
            return ByteBufUtil.getBytes(reply.payload());
        } catch (QuernException e) {
            Reply.discard(call);
            throw Thread.currentThread().isInterrupted()
                    ? new InterruptedIOException(e.getMessage())
                    : new IOException(e.getMessage(), e);
        }
    }

    /** The threads that feed the followers, while this master leads. */
    Collection<LogAppender> appenders() {
        return appenders.values();
    }

    @Override
    public LogAppender newLogAppender(RaftServer.Division division, LeaderState leader, FollowerInfo follower) {
        LogAppender appender = LogAppender.newLogAppenderDefault(division, leader, follower);
        appenders.put(follower.getId(), appender);
        return appender;
    }

    @Override
    public void notifyNotLeader(RaftGroupId group) {
        appenders.clear();
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {
        peers.forEach(peer -> addresses.put(peer.getId(), Address.parse(peer.getAddress())));
    }

    @Override
    public RaftServerRpc newRaftServerRpc(RaftServer server) {
        return this;
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public InetSocketAddress getInetSocketAddress() {
        return InetSocketAddress.createUnresolved(self.host(), self.port());
    }

    /** The network opens a lost connection again by itself. */
    @Override
    public void handleException(RaftPeerId peer, Exception cause, boolean reconnect) {}

    @Override
    public void start() {}

    @Override
    public void close() {}
}
